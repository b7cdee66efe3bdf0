#ifdef DEBUG
#define TRACE(event) trace_##event()
#else
#define TRACE(event) ((void)0)
#endif
void trace_start(void) {}
void trace_stop(void) {}
void visit_add(void) {}
void visit_divide(void) {}
enum {
#define OPERATION(name) name,
#include "operations.def"
};
int main(void)
{
    TRACE(start);
    return add;
}
