struct ops { int (*open)(void); int (*close)(void); };
static int open_disk(void) { return 1; }
static int close_disk(void) { return 2; }
struct ops disk = { .open = open_disk, .close = close_disk };
#define CALL(f) ({ __typeof__(f) inner = (f); inner(); })
#define TWICE(f) ({ __typeof__(f) outer = (f); CALL(outer); })
int opener(struct ops *ops) { return CALL(ops->open); }
int closer(struct ops *ops) { return TWICE(ops->close); }
