struct Base { int id; };
struct Named : Base { const char *name; };
template <class T> struct Pair { T first;
                                 T second; };
Named named = {
    {1},
    "x",
};
Pair<int> pair{1};
Pair<int> round(1, 2);
