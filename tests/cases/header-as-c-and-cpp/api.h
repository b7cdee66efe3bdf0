#ifdef __cplusplus
extern "C" {
#endif
struct outer { struct inner { int depth; } in; enum mode { FAST } mode; };
typedef struct { int x; } point;
static inline int twice(point p) { return 2 * p.x; }
static const int limit = 3;
int shared(void);
extern int counter;
#ifdef __cplusplus
}
#endif
