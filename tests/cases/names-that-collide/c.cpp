struct S { int i; long l; };
void put(int S::*) {}
void put(long S::*) {}
void put(void (*)()) {}
void put(void (*)() noexcept) {}
template <class T> requires(sizeof(T) == 1) void fit(T) {}
template <class T> requires(sizeof(T) > 1) void fit(T) {}
template <class T> auto ask(T t) -> decltype(t.i) { return 0; }
template <class T> auto ask(T t) -> decltype(t + 1) { return 0; }
enum Mode { fast, slow };
void run(void (*plain)()) {
    put(&S::i);
    put(plain);
    fit('c');
    ask(1);
    fit(fast);
}
