struct Cat {
    using Food = int;
    static constexpr int legs = 4;
    enum { tails = 1 };
    struct Toy {};
    template <class U> U as() { return U(); }
    int age;
    void purr() {}
    static int count() { return 1; }
};
struct Dog { int age; void purr() {} };
namespace farm { struct Cow {}; void feed(Cow) {} }
template <class T> int visit(T t) {
    typename T::Food food = T::legs;
    typename T::Toy toy;
    t.template as<int>();
    return t.age + T::tails + T::count();
}
template <class T> void serve(T t) { feed(t); }
template <class T> struct Base { void help() {} int shared; };
template <class T> struct Never : Base<T> {
    void own() {}
    void run() { this->help(); }
    void walk() { own(); }
    int read() { return this->shared; }
};
template <class D> struct Shape { int area() { return static_cast<D *>(this)->measure(); } };
struct Disc : Shape<Disc> { int measure() { return 3; } };
template <class T> struct Pen { typename T::Food bowl; };
template <class T> concept Purrs = requires(T t) { t.purr(); };
static_assert(Purrs<Cat>);
Pen<Cat> pen;
int all() {
    serve(farm::Cow{});
    auto old = [](auto pet) { return pet.age; };
    return visit(Cat{}) + Disc{}.area() + old(Dog{});
}
