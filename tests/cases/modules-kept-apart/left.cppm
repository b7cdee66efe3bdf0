export module left;
#define LIMIT 1
struct State { int up; int get() const { return up; } };
int helper() { return 1; }
int n;
namespace detail { enum Mode { FAST }; int step(State state) { return state.get(); } }
export template <class T> T lift(T value) { return value + helper() + detail::step(State{}) + n; }
export State left_state() { return {detail::FAST}; }
export struct Left { int helper; int twice() { return helper * 2; } };
namespace lib { int depth() { return 1; } export int top() { return depth(); } }
namespace { namespace parts { struct Bolt {}; } }
