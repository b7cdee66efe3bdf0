struct spare { int field; };
typedef int unused_t;
enum state { IDLE, BUSY };
static int counter;
static int table[] = {IDLE};
int declared_only(void);
static int down(int n) { return n ? down(n - 1) : 0; }
typedef struct { int x; } point;
typedef struct tagged { int y; } tagged_t;
/* counter, in a comment */
const char *text = "counter";
int use(point p, tagged_t t, int ignored) { return p.x + t.y + table[0]; }
