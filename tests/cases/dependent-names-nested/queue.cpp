struct Bytes {
    struct Inner { using unit = char; };
    template <class T> struct Rebind { using other = T; };
};
template <class P> struct Queue {
    using item = typename P::Inner::unit;
    using wide = typename P::template Rebind<long>::other;
    using Policy = P;
    typename Policy::Inner inner;
};
Queue<Bytes> queue;
template <class T> struct Host { struct Guest; template <class U> static U value; };
template <class Outer> struct Host<Outer>::Guest {};
template <class Outer> template <class U>
U Host<Outer>::value = 0;
template <int (*pick)(int)>
constexpr int picked = pick(1);
template <class T> struct Shape { virtual void draw(T) {} };
template <class T> struct Circle : Shape<T> {
    void draw(T) override {}
    void again() { Circle::Shape::draw({}); }
    void once_more() { this->Shape<T>::draw({}); }
};
