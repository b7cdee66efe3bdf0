#include <functional>
#include <map>
#include <memory>
#include <vector>
using Hook = void (*)(int);
void ticked(int); void rung(int); void visited(int); void seen(int); void wrapped(int);
void listed(int); void mapped(int); void swapped(int); void added(int); void usual(int);
void owned(int); void captured(int); void guarded(int); void other(int); void direct(int);

namespace clocks {
struct Timer {
    Timer(int, Hook hook) : hook(hook) {}
    void fire() { hook(1); }
    Hook hook;
};
struct Once { explicit Once(Hook hook) { hook(1); } };
}
struct Bell {
    explicit Bell(std::function<void(int)> sound) : sound(std::move(sound)) {}
    void ring() { sound(2); }
    std::function<void(int)> sound;
};
void make() { clocks::Timer timer(0, ticked); Bell bell(rung); }
void make_one() { (void)clocks::Once(direct); }
void make_other() { (void)clocks::Once(other); }
auto own() { return std::make_unique<clocks::Timer>(1, owned); }

template <class F> void each(F visit) { visit(3); }
void walk() { each(visited); }
void look() { each(&seen); }
void call(const std::function<void(int)> &now) { now(4); }
void wrap() { call(wrapped); }

std::vector<Hook> list;
std::map<int, std::function<void(int)>> table;
void fill() { list.push_back(listed); table[1] = mapped; }
void run_list() { for (Hook hook : list) hook(5); }
void run_first() { list[0](5); }
void run_table() { table.find(1)->second(6); }

void replace(Hook &hook) { hook = swapped; }
void swap() { Hook hook; replace(hook); hook(7); }

struct Bus { virtual void add(Hook) = 0; };
struct Serial : Bus { void add(Hook hook) override { hook(8); } };
void plug(Bus &bus) { bus.add(added); }

void with_default(Hook hook = usual) { hook(9); }
void capture() { [hook = captured] { hook(10); }(); }
template <class F> struct Guard { Guard(F f) : f(f) {} ~Guard() { f(11); } F f; };
void guard() { Guard<Hook> guard(guarded); }
