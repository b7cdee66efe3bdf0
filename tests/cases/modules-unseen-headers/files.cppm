module;
#include "host.h"
export module files [[maybe_unused]];
export import <shared.h>;
export int close(Handle *handle) { return handle->id + index("a"); }
export inline namespace v1 { enum class Mode { READ }; }
export extern "C" { int c_open(); }
extern "C++" int outside();
export extern const int depth;
export namespace files { int count(); }
export namespace io = files;
