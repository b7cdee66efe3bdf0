template <class A, class B> struct Pair {};
template <class T> void put(T) {}
template <class T> void put(T, int) {}
void put(char) {}
template <class T> struct Bag { Bag() {}
    void add() {}
    void add(T) {} };
template void put(Pair<int, int>);
extern template void put<long>(long, int);
template void Bag<int>::add(int);
template Bag<int>::Bag();
