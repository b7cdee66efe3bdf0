struct extent { int width; };
typedef void (*handler)(int);
enum mode { MODE_FAST, MODE_SLOW };
int core_draw(int n);
int core_count(void);
void core_tick(int n);
int core_spare(void);
