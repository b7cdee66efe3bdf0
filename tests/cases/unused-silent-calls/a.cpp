using size_t = decltype(sizeof 0);
namespace std {
template <class T> struct tuple_size;
template <size_t I, class T> struct tuple_element;
template <class T> struct initializer_list { const T *first; size_t count; };
}
struct Pair { template <size_t I> int get() const { return I; } };
template <> struct std::tuple_size<Pair> { static constexpr size_t value = 2; };
template <size_t I> struct std::tuple_element<I, Pair> { using type = int; };
struct Pool {
    static void *operator new(size_t);
    static void operator delete(void *) {}
};
struct Base { Base(int) {} Base(int, int) {} };
struct Heir : Base { using Base::Base; };
struct Defaults { Defaults(int = 0) {} };
struct Holder { Defaults d; };
struct Any { template <class... T> Any(T...) {} };
struct Owner { Any any; };
struct Metre { Metre(double) {} };
struct Path { Metre length; };
struct Flag { operator int() const { return 1; } };
struct Row { int cell; };
struct List { List(std::initializer_list<int>) {} };
struct Arrow { Row *operator->() { return nullptr; } };
constexpr int operator""_km(unsigned long long v) { return v; }
constexpr bool wanted() { return true; }
struct Picky { explicit(wanted()) Picky(int) {} };
constexpr int alignment = 8;
struct alignas(alignment) Aligned {};
template <class T> struct Guided { Guided(T) {} };
Guided(const char *) -> Guided<int>;
int run(Arrow arrow) {
    auto [a, b] = Pair{};
    delete new Pool;
    Heir heir(1);
    Holder holder;
    Owner owner;
    Path path{1.0};
    Row row{Flag{}};
    List list{1, 2};
    Guided guided(1);
    return a + b + arrow->cell + 2_km;
}
