struct Config {
    static constexpr int size = 2;
    static constexpr int initial() { return 1; }
    static int fallback() { return 1; }
    static int shared() { return 1; }
    static int variable() { return 1; }
    void touch() {}
};
struct Cell { Cell(int) {} };
struct Amount { explicit Amount(int) {} };
struct Sum { friend Sum operator+(Sum a, Sum) { return a; } };
struct Late { Late(int) {} };
struct Root { Root(char) {} virtual void hook() {} };
template <class T> struct Store {
    int cells[T::size];
    int first = T::initial();
    static inline int count = T::shared();
    void fill(int with = T::fallback()) {}
    template <class U> struct Nested { void go(); };
    friend void poke(Store, T t) { t.touch(); }
};
template <class T> template <class U> void Store<T>::Nested<U>::go() {}
template <class T> int value = T::variable();
template <class T> struct Wrap { T held; Wrap() : held(1) {} };
template <class T> T make() { return T(1); }
template <class... T> auto add(T... t) { return (t + ...); }
template <class T> struct Agg { T member; };
template <class T> void build() { Agg<T> agg{1}; }
template <class B> struct Mixin : B { using B::B; void hook() override {} };
template <class T> constexpr int width = 1;
template const int width<long>;
template <class T> void idle(Store<T> &s) { s.fill(); Store<T>::count++; }
int run() {
    Store<Config> store;
    store.fill();
    poke(store, Config{});
    Store<Config>::Nested<int>().go();
    Wrap<Cell> wrap;
    make<Amount>();
    add(Sum{}, Sum{});
    build<Late>();
    Mixin<Root> mixin('c');
    return Store<Config>::count + value<Config> + width<long>;
}
