void visit(void)
{
#define OPERATION(name) visit_##name();
#include "operations.def"
}
