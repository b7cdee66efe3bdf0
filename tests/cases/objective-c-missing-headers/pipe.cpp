#include <windows.h>
#include "core.h"
namespace io {
struct Pipe { int flags(); int open(state *s); };
int Pipe::open(state *s)
{
    HANDLE pipe = CreatePipe(flags(), s->width, ::measure(1));
    return pipe != INVALID_HANDLE_VALUE;
}
}
