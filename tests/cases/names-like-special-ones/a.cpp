int now();
int elapsed() {
    int __begin_time = now();
    return __begin_time;
}
int operator_count(int);
template <class T> int count(T t) { return operator_count(t); }
template <class T> struct automaton {};
template <class T> struct Rule {
    operator automaton<T>() const { return {}; }
};
