struct Tag { int field; static int shared; enum Kind { one }; };
namespace deep { namespace inner { int value; } }
namespace brief = deep::inner;
constexpr int size = 2;
enum class Colour : unsigned char { red };
template <class T = Tag, int N = size> struct Store {};
template <template <class, int> class C> struct Wrap {};
template <int (*F)()> struct Hook {};
int hook() { return 0; }
Wrap<Store> wrapped;
Hook<hook> hooked;
int cells[size];
struct Bits { int bits : size; };
static_assert(size == 2);
auto offset = __builtin_offsetof(Tag, field);
decltype(Tag::shared) same;
int Tag::*member;
auto make() -> Tag;
using Small = unsigned char;
enum Sized : Small {};
struct alignas(Tag) Padded {};
template <class... T> int count() { return sizeof...(T); }
int run() {
    using enum Colour;
    using namespace deep;
    try { throw red; } catch (const Tag &) {}
    return brief::value + __is_class(Tag);
}
