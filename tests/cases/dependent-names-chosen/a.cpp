struct Bytes { using unit = char; static constexpr int width = 1; };
struct Words { using unit = int; };
struct Other { using unit = long; };
template <class T> struct Traits { using type = void; };
template <> struct Traits<Bytes> { using type = char; };
template <class T> struct Queue {
    using inner = typename Traits<T>::type;
    using outer = inner;
    typename T::unit head;
    enum { width = T::width };
};
template <class T> struct Idle { using unit = typename T::unit; };
template <class T> Queue<T> make(T) { return {}; }
Idle<Words> idle;
int use() { auto queue = make(Bytes{}); return decltype(queue)::outer(queue.head) + queue.width; }
template <class T> struct Cell { T value; int size() const; };
template <class T> struct List { Cell<T> *cells; Cell<T> &operator[](int); int size() const; };
template <class T> int never(List<T> &list, List<T> **lists)
{
    list.cells[0].value = T();
    return list[1].size() +
           (*lists)->size() +
           (*lists[2]).cells->size();
}
template <class Derived, class Slot> struct Shelf {
    int count(Slot *slot) { return slot->size(); }
    int depth() { return Derived::levels; }
};
template <class T, class Slot = Cell<T>> struct Rack : Shelf<Rack<T, Slot>, Slot> {
    static constexpr int levels = 2;
    using Held = Slot;
    int first(Held &held) { return held.size(); }
};
