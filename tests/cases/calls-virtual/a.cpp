struct Shape {
    virtual int area() { return 0; }
    virtual int operator()() { return 0; }
    virtual ~Shape() {}
};
struct Disc : Shape {
    int area() override { return Shape::area(); }
    int operator()() override { return 1; }
    ~Disc() override {}
};
struct Ring final : Disc { int area() final { return 2; } };
struct Square : Shape { int area() override { return 4; } };
int any(Shape &s) { return s.area(); }
int round(Disc *d) { return d->area(); }
int apply(Shape &s) { return s(); }
void drop(Shape *s) { delete s; }
void end(Disc *d) { d->~Disc(); }
