typedef struct idle { int spare; } idle_t;
enum quiet { HUSH, MUTE };
typedef enum { OFF, ON } state_t;
struct outer { struct inner { int depth; } in; };
enum skipped { ONLY_THERE };
struct pair { int a; } make(void);
#define BOTH(name, ...) union { struct { __VA_ARGS__ } first; struct { __VA_ARGS__ } name; }
struct packet { BOTH(head, int port;); };
int main(void)
{
    struct outer o;
    struct packet p;
#ifdef NEVER
    return ONLY_THERE;
#endif
    return ON + o.in.depth + make().a + p.head.port + sizeof(struct probe { char c; });
}
enum step { STEP_SKIP };
#define STEP(name) STEP_##name
#ifdef NEVER
int skip = STEP(SKIP);
#endif
