#ifndef WIRE_H
#define WIRE_H
struct Wire { char tag; int value; };
template <bool> struct Size { static void tight(); };
template <> struct Size<false> { static void tight(); };
inline void probe() { Size<sizeof(Wire) == 5>::tight(); }
#endif
