struct state { int width; struct state *next; };
int measure(int n);
int title(void);
extern int count;
