#include <algorithm>
#include <coroutine>
#include <functional>
#include <iterator>
#include <set>
struct Counter {
    using iterator_category = std::input_iterator_tag;
    using value_type = int;
    using difference_type = long;
    using pointer = int *;
    using reference = int;
    using Spare = int;
    int operator*() const { return 0; }
    Counter &operator++() { return *this; }
    bool operator==(const Counter &) const { return true; }
};
struct Less { using is_transparent = void; bool operator()(int, int) const { return false; } };
struct Wait {
    bool await_ready() { return true; }
    void await_suspend(std::coroutine_handle<>) {}
    void await_resume() {}
};
struct Task {
    struct promise_type {
        Task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        Wait yield_value(int) { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
Wait operator co_await(Less) { return {}; }
Task task() { co_await Wait{}; co_yield 1; co_await Less{}; }
void on_made() {}
void on_set() {}
struct Button { std::function<void()> press = on_made; };
long run(Button button) {
    std::set<int, Less> set;
    set.insert(1);
    button.press = on_set;
    button.press();
    return std::distance(Counter{}, Counter{});
}
