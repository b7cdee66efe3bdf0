namespace lib {
struct Out {};
template <class T> struct List;
template <class T> struct Tree;
template <class T> Out &operator<<(Out &, const List<T> &);
template <class T> Out &operator<<(Out &, const Tree<T> &);
template <class T> int any(T);
template <class T> concept Small = sizeof(T) < 4;
struct Tool { template <class U> int use(U); };
template <class T> struct List {
    friend Out &operator<< <>(Out &, const List &);
    friend int any<List>(List);
    template <class U> friend typename U::size count(const List<U> &, void (*)(U));
    template <Small U> friend int pick(U);
    template <class U> requires (!Small<U>) friend int pick(U);
    template <class U> friend int Tool::use(U);
    template <class V> struct Node {
        template <class U, int N> friend int deep(U (&)[N]);
        template <class U> friend struct Walker;
    };
    template <class U> friend struct List;
};
struct Plain { template <class U> friend int deep2(U); template <class> friend struct Walker; };
List<int> early;
template <class T> Out &operator<<(Out &out, const List<T> &) { return out; }
template <class T> Out &operator<<(Out &out, const Tree<T> &) { return out; }
template <class T> int any(T) { return 0; }
template <class W> typename W::size count(const List<W> &, void (*)(W)) { return 0; }
template <Small W> int pick(W) { return 0; }
template <class W> requires (!Small<W>) int pick(W) { return 0; }
template <class W> int Tool::use(W) { return 0; }
template <class W, int M> int deep(W (&)[M]) { return 0; }
template <class W> struct Walker {};
template <class W> int deep2(W) { return 0; }
int run(Out &out) {
    out << early;
    pick('c');
    return pick(1L);
}
}
