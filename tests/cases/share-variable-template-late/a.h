#ifndef A_H
#define A_H
namespace lib {
template <class T> struct Is { static constexpr bool value = true; };
struct Mover { constexpr int operator()(int) const { return 1; } };
inline constexpr Mover mover;
template <class T> inline constexpr bool is_v = lib::Is<T>::value && mover(T());
}
#endif
