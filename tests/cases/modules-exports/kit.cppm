module;
#include "base.h"
export module tools.kit;
/// Counts the parts.
export int count();
export {
struct Part { int weight; Part(); };
int spare;
}
export namespace kit {
enum Size { SMALL, LARGE };
template <class T> int weigh(T &item) { return item.heft() + base_rate(); }
}
namespace kit {
export inline constexpr int limit = 3;
export template <class T> concept Light = sizeof(T) < limit;
}
export using ::Base;
export Part first;
export using Weight = int;
#define API export
API int later(Weight weight);
API int total;
module :private;
int count() { return spare + kit::LARGE; }
Part::Part() : weight(count()) {}
