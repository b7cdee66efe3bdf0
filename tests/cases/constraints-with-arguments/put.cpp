template <class T, int N> concept Sized = sizeof(T) == N;
template <Sized<1> T> void put(T) {}
template <Sized<4> T> void put(T) {}
void take(Sized<1> auto) {}
void take(Sized<4> auto) {}
template <Sized<1> A, class B> void join(A, B) {}
template <class A, Sized<1> B> void join(A, B) {}
template <class T> struct Box {
    friend void show(Box) requires Sized<T, 1> {}
    friend void show(Box) requires Sized<T, 4> {} };
void run() {
    put('c');
    take(1);
    join(1, 'c');
    show(Box<int>()); }
template <Sized<4> Other> void put(Other);
