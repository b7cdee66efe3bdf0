#define LINKS int next; int spare;
struct used { LINKS };
struct other { LINKS };
int f(struct used *u) { return u->next; }
