struct Name {
    Name(int) {}
    Name(const char *) {}
    Name(int, int) {}
    Name(int, const char *) {}
};
struct Level { operator int() const { return 0; } };
struct Row { Name name; Name pair; int level; };
template <class T, class L> Row row(T value, L level) { return {value, {1, value}, level}; }
Row first = row("one", Level());
template <class T> struct Lazy { int size = T::size(); };
struct Big { static int size() { return 1; } };
struct Small { static int size() { return 2; } };
struct Tiny { static int size() { return 3; } };
struct Owner { Lazy<Big> lazy; Owner() {} };
struct Heir : Lazy<Small> {};
Heir heir;
struct Group { int id; Lazy<Tiny> lazy; };
Group group{1};
