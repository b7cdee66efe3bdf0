#define ATTRIBUTE(_name) { #_name, _name##_show }
#define ATTRIBUTE_READ_ONLY(mode, _name) struct attribute attribute_##_name = ATTRIBUTE(_name)
#define METHOD(a, b) a##_##b
#define JOIN(a, b) a##b
#define HOOK(name) JOIN(hook_, name)
#define READ(bits) read##bits()
#define ANY_HOOK(...) HOOK(__VA_ARGS__)
#define START ANY_HOOK
#define STEPS(X) X(first, 1) X(second, 2)
#define RUN_STEP(name, number) step_##name();
#define TYPED(type) parse_##type()
struct attribute { const char *name; int (*show)(void); };
