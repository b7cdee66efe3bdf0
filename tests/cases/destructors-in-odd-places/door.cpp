struct Door {
    Door();
    Door(const Door &);
    ~Door();
    operator int() const;
};
struct Hall {};
struct View { const Door &door; };
Door make();

void named(Door &door) { [door] {}(); }
void unnamed(Door &door) { [=] { return +door; }(); }
void renamed(Door &door) { [copy = door] {}(); }
void referred(Door &door) { [&door] {}(); }
void converted() { int numbers[] = {make()}; }
void bound() { View view{make()}; }
void by_value(Hall hall, Door (Hall::*get)()) { (hall.*get)(); }
void by_reference(Hall hall, Door &(Hall::*get)()) { (hall.*get)(); }
struct Shape { virtual ~Shape(); };
struct Pooled : Shape {
    ~Pooled() override {}
    static void operator delete(void *);
};
