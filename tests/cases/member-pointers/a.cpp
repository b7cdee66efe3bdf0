struct Point { int x; };
int Point::*chosen = &Point::x;
template <class T> int read(T &item, int T::*member) { return item.*member; }
template <class T> struct Holder { typedef int (T::*Getter)(); };
int first(Point &point) { return read(point, chosen); }
struct Base { virtual void run() {} };
struct Derived : Base { void run() override {} };
template <class T> struct Table { void f(); void g() { void (Table::*rows[])() = {0}; } };
