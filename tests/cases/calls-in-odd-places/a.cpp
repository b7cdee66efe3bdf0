int probe() { return 0; }
struct Guard { Guard(int) {} void close() {} static void make() {} };
struct Smart { Guard *operator->() { return nullptr; } Guard &operator*(); };
struct Functor { void operator()(int) const {} };
template <class F> void apply(F f) { f(1); }
template <class T> void tail(T) { probe(); }
void on_exit() {}
void by_reference() {}
struct Owner {
    void (*done)();
    Owner() : done(on_exit) {}
    void finish() { done(); }
};
int run(Smart smart, Guard guard) try {
    if (int a = probe(); a) {}
    while (int b = probe()) {}
    switch (int c = probe(); c) {}
    for (int d = probe(); int e : {d}) {}
    switch (probe(); 0) {}
    if constexpr (sizeof(int) > 1) probe();
    static int once = probe();
    smart->close();
    guard.make();
    apply(Functor{});
    tail(1);
    void (&alias)() = by_reference;
    alias();
    return 0;
} catch (...) { return probe(); }
