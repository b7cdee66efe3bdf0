struct Sink {};
struct File {};
struct Left {};
struct Right {};
struct Held {};
struct Called {};
struct Spare {};
template <class Base> struct Logged : Base { static void flush(); };
template <int N, class Base> struct Timed : Base {};
template <class... All> struct Joined : All... {};
template <class Self, class Base> struct Cloned : Base {};
template <class T> struct Owner { T part; };
struct Copy : Cloned<Copy, File> {};
Logged<Timed<1, Sink>> sink;
Timed<2, Logged<Sink>> other;
Joined<Left, Right> joined{};
struct User { Owner<Timed<3, Held>> owner; };
void run() { Logged<Called>::flush(); }
Logged<Spare> *never_made;
