export module right;
import inner;
struct State { int down; int get() const { return down; } };
int helper() { return 2; }
int n;
namespace detail { enum Mode { FAST }; int step(State state) { return state.get(); } }
export template <class T> T drop(T value) { return value + helper() + detail::step(State{}) + n; }
export State right_state() { return {detail::FAST}; }
export struct Right { int helper; int twice() { return helper * 2; } };
export int deep() { return hidden(); }
