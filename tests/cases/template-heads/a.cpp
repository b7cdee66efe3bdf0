struct Tag {};
constexpr int limit = 2;
constexpr bool check() { return true; }
template <class T> concept Any = true;
template <class T> struct Trait { static constexpr bool value = true; };
template <class T> constexpr bool trait_v = Trait<T>::value && check();
template <class T> requires Any<T> && (limit > 1) struct Held {};
template <class T> void late(T) requires trait_v<T> {}
template <class T> concept Sized = requires(T t) { { t.size() } -> Any; requires limit > 0; };
template <class T, int N> struct Grid;
template <class T> struct Grid<T, limit> { T cell; };
template <> struct Grid<Tag, 0> {};
template <class T = Tag> void fallback() {}
template <class T> using Row = Grid<T, limit>;
extern template struct Trait<Tag>;
template <class T> struct Guided { Guided(T); };
Guided(int) -> Guided<Tag>;
template <class T> struct Chain : Trait<T> { using Trait<T>::value; };
template <auto V> struct Fixed {};
Fixed<limit> fixed;
void run() { fallback<Tag>(); late(1); }
