#include <compare>
struct Key {
    bool operator==(const Key &) const { return true; }
    std::strong_ordering operator<=>(const Key &) const { return std::strong_ordering::equal; }
};
struct Member { Key key; bool operator==(const Member &) const = default; };
struct Friend { Key keys[2]; friend bool operator==(const Friend &, const Friend &) = default; };
struct Ordered : Key { auto operator<=>(const Ordered &) const = default; };
template <class T> struct Box { T held; bool operator==(const Box &) const = default; };
struct Outer { Member member; bool operator==(const Outer &) const = default; };
bool run(Outer a, Friend b, Ordered c, Box<Key> d) { return a != a && b == b && c < c && d == d; }
