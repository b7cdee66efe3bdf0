struct Event { int value; bool has(int); bool has(char *); };
template <class F, class T> auto apply(F f, T &t) -> decltype(f(t)) { return f(t); }
int run(Event event)
{
    int sum = apply([](auto &e) { return e.value; }, event);
    return sum + apply([](auto &e) { return e.has(1); }, event);
}
