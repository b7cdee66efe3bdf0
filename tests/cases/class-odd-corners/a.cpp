namespace app { inline namespace v1 { int version(); } namespace { int hidden; } }
int app::version() { return hidden; }
struct Outer {
    struct Inner;
    static const int limit = 3;
    static int count;
    enum class State : int;
    int get() const;
    int get();
    void take() &;
    void take() &&;
    Outer() = default;
    Outer(const Outer &);
    Outer &operator++();
    Outer operator++(int);
    template <class T> operator T *() const;
    template <class T> void each(T); 
    union { int whole; float part; };
};
struct Outer::Inner { int deep; };
int Outer::count = limit;
enum class Outer::State : int { idle };
template <class T> void Outer::each(T) {}
struct Mixed : virtual Outer { using Outer::whole; };
Outer pass(Outer o) { return o; }
int run(Outer a, const Outer b) {
    struct Local { int twice() { return 2; } };
    b.get();
    a.take();
    Outer().take();
    a++;
    long *p = b;
    a.each(1);
    pass(a);
    int (Outer::*getter)() = &Outer::get;
    (a.*getter)();
    Mixed{}.whole = Local().twice();
    return app::version() + (int)Outer::State::idle;
}
