#include <coroutine>
struct Pause {
    bool await_ready() noexcept { return false; }
    void await_suspend(std::coroutine_handle<>) noexcept {}
    void await_resume() noexcept {}
};
struct Task {
    struct promise_type {
        promise_type() {}
        promise_type(int) {}
        ~promise_type() {}
        Task get_return_object() { return {}; }
        Pause initial_suspend() { return {}; }
        Pause final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
Task idle() { co_return; }
Task count(int) { co_return; }
template <class T> Task any(T) { co_return; }
void start() { any(1); }
