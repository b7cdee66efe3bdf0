#include <concepts>
#include <type_traits>
#include <vector>
struct Dead { Dead(int) {} bool operator<(Dead) const { return 0; } operator int() const { return 0; } };
std::vector<Dead> stored;
struct Made { Made(int) {} };
static_assert(std::is_constructible_v<Made, int>);
struct Same { friend bool operator==(Same, Same) { return 1; } };
static_assert(std::equality_comparable<Same>);
struct Base { int operator+(int) const { return 0; } };
struct Heir : Base {};
template <class T> auto sum(T t) -> decltype(t + 1) { return 0; }
int total = sum(Heir{});
struct Zone { bool operator==(const Zone &) const { return 1; } int operator-() const { return 0; } };
struct Stamp { Zone zone; friend bool operator==(const Stamp &, const Stamp &) = default; };
struct Size { constexpr operator int() const { return 2; } };
template <int N> int times() { return N; }
int two = times<Size{}>();
struct Bits { constexpr operator int() const { return 2; } };
struct Flags { int low : Bits{}; };
struct Case { constexpr operator int() const { return 2; } };
int pick(int n) { switch (n) { case Case{}: return 1; } return 0; }
template <unsigned long N> struct Text { constexpr Text(const char (&)[N]) {} };
template <Text T> int named() { return 0; }
int three = named<"abc">();
struct Truth { constexpr operator bool() const { return true; } };
struct Strict { explicit(Truth{}) Strict(int); };
struct Align { constexpr operator unsigned long() const { return 8; } };
alignas(Align{}) char room;
struct Key { constexpr Key(int) {} };
template <Key K> struct Keyed {};
Keyed<3> keyed;
struct Wide { constexpr operator int() const { return 2; } };
template <int N> struct Row {};
Row<Wide{}> row;
