struct Part {
    Part() {}
    Part(int) {}
    Part(const Part &) {}
    Part(Part &&) {}
    Part &operator=(const Part &) { return *this; }
    ~Part() {}
};
struct Whole : Part {
    Whole() {}
    Whole(int) : Part(1) {}
    Whole(char) : Whole() {}
    ~Whole() {}
};
struct Holder {
    Part first, second = 2;
    Holder();
    Holder(int) : first(1) {}
    ~Holder() = default;
};
Holder::Holder() {}
struct Plain { Part parts[2]; };
struct Outer : Plain {};
void make() { Outer outer; }
void copy(Outer &from, Outer &to) { to = from; }
Outer *clone(Outer &from) { return new Outer(from); }
Outer *steal(Outer &from) { return new Outer(static_cast<Outer &&>(from)); }
template <class T> struct Box {
    T held;
    Box() {}
    ~Box() {}
};
template <class T> struct Mixin : T { ~Mixin() = default; };
Box<Part> *box = new Box<Part>;
void end(Box<Part> *box) { delete box; }
void mix() { Mixin<Part> mixin; }
union Either { Part part; Either() {} ~Either() {} };
Plain *braces() { return new Plain{}; }
void explicit_call(Plain *plain) { plain->~Plain(); }
struct Middle : virtual Part { Middle() : Part(1) {} };
struct Bottom : Middle { Bottom() {} };
struct Sized { Sized(int) {} };
struct Heir : Sized { using Sized::Sized; Part part; };
Heir *inherit() { return new Heir(1); }
