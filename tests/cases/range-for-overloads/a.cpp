namespace lib {
struct Stop {};
template <class T> struct Step { T operator*() const; ~Step(); };
template <class T> bool operator==(const Step<T> &, Stop);
template <class T> bool operator==(const Step<T> &, const Step<T> &);
template <class T> Step<T> &operator++(Step<T> &);
template <class T> Step<T> operator++(Step<T> &, int);
struct Span {};
Step<int> begin(Span &);
Stop end(Span &);
Stop end(const Span &);
}
#define EACH(x, all) for (auto x : all)
void run(lib::Span span) { for (int i : span) {} }
void expand(lib::Span span) { EACH(i, span) {} }
