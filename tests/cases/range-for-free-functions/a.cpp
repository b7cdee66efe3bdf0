namespace lib {
struct Step { int operator*() const { return 0; } };
bool operator!=(Step, Step) { return false; }
Step &operator++(Step &s) { return s; }
struct Span {};
Step begin(Span) { return {}; }
Step end(Span) { return {}; }
}
struct Stop {};
struct Walk {
    int operator*() const { return 0; }
    void operator++() {}
    bool operator!=(Stop) const { return false; }
};
struct Trail { Walk begin(); Stop end() { return {}; } };
template <class R> void drain(R r) { for (int i : r) (void)i; }
void run(lib::Span span) {
    for (int i : span) (void)i;
    drain(Trail{});
}
