struct job { void *run; void (*any)(void); unsigned long word; };
struct disk; struct net;
static void on_disk(struct disk *d) {}
static void on_net(struct net *n) {}
static int on_two(int a, int b) { return a + b; }
static void on_word(long n) {}
static void on_loose(struct disk *d) {}
void fill(struct job *a, struct job *b)
{
    a->run = (void *)on_disk;
    b->run = on_net;
    a->any = (void (*)(void))on_two;
    b->any = (void (*)(void))on_net;
    a->word = (unsigned long)on_word;
}
void run_disk(struct job *j) { ((void (*)(struct disk *))j->run)(0); }
void run_net(struct job *j) { void (*run)(struct net *) = j->run; run(0); }
void run_two(struct job *j) { ((int (*)(int, int))j->any)(1, 2); }
void run_word(struct job *j) { ((void (*)(long))j->word)(1); }
static void start(void *entry) { ((void (*)(void *))entry)(0); }
void boot(void) { start(on_loose); }
