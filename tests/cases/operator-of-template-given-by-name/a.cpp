template <class T> struct Flag { bool operator!() const { return false; } };
template <class T> struct Idle { bool operator!() const { return false; } };
template <class T, class = void> struct Negates { static const bool value = false; };
template <class T> struct Negates<T, decltype(void(!T()))> { static const bool value = true; };
static_assert(Negates<Flag<int>>::value, "");
Idle<int> idle;
template <class T> struct Maker { static int make() { return 0; } bool operator!() const; };
template <class T> bool Maker<T>::operator!() const { return false; }
int made = Maker<int>::make();
template <class T> struct List { Idle<char> first(); bool operator!() const { return false; } };
template <class T> Idle<char> List<T>::first() { return {}; }
template <class T> struct Last { bool operator!() const { return false; } };
template <class A, class B> struct Second : Negates<B> {};
static_assert(Second<Flag<Flag<int>>, Last<int>>::value, "");
