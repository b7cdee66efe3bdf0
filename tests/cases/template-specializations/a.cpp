template <class T> struct Box {
    T item;
    enum { capacity = 4 };
    static int made;
    using Value = T;
    struct Lid { int open; };
    T take() { return item; }
    void idle() {}
};
template <class T> int Box<T>::made = 0;
template <class T> struct Box<T *> { T *take() { return nullptr; } };
template <> struct Box<bool> { bool take() { return true; } };
template <> char Box<char>::take() { return 0; }
template <class T> constexpr T zero = T(0);
template <> constexpr char zero<char> = '0';
template <class T> constexpr T *zero<T *> = nullptr;
template <class T> using Crate = Box<T>;
template <class T> int rank(T) { return 0; }
template <> int rank(char) { return 1; }
template <class T> T halve(T t) { return t; }
template long halve<long>(long);
int run(Box<int> a, Box<int *> p, Box<bool> b, Box<char> c) {
    Crate<long> crate;
    a.take();
    p.take();
    b.take();
    c.take();
    Box<int>::Value v = a.item;
    Box<int>::Lid lid{};
    v += Box<int>::capacity + Box<int>::made + lid.open;
    v += zero<int>;
    v += zero<char>;
    v += rank(1);
    v += rank('c');
    return v + !zero<int *>;
}
