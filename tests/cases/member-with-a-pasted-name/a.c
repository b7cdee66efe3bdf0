#define CAT(a, b) a##b
struct outer { struct { int in; } CAT(pub, lic); };
int get(struct outer *o) { return o->public.in; }
