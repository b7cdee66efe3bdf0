template <class T> concept Tiny = sizeof(T) == 1;
template <class T> concept Huge = sizeof(T) == 8;
template <class T, int N> concept Sized = sizeof(T) == N;
template <class T> struct Store;
template <Tiny T> struct Store<T> { int held; int put(); struct Inner { int x; }; };
template <Huge T> struct Store<T> { int held; int put(); struct Inner { int x; }; };
template <Sized<2> T> struct Store<T> { int held; };
template <Sized<4> T> struct Store<T> { int held; };
template <Tiny U> int Store<U>::put() { return 1; }
template <Huge U> int Store<U>::put() { return 2; }
template <class A, class B> struct Two;
template <class A, class B> requires Tiny<A> struct Two<A, B> { enum { side }; };
template <class A, class B> requires Tiny<B> struct Two<A, B> { enum { side }; };
template <class T> constexpr int rank = 0;
template <Tiny T> constexpr int rank<T> = 1;
template <Huge T> constexpr int rank<T> = 2;
template <class T> requires Sized<T, 2> constexpr int rank<T> = 3;
template <class T> requires Sized<T, 4> constexpr int rank<T> = 4;
template <class A, class B> requires Tiny<A> int side(A, B) { return 0; }
template <class A, class B> requires Tiny<B> int side(A, B) { return 1; }
int a = Store<char>().put();
int b = Store<double>().held;
int c = Store<short>().held;
int d = Two<int, char>::side;
int e = rank<char>;
int f = rank<double>;
int g = rank<int>;
int h = side(1, 'c');
int i = Store<double>::Inner().x;
