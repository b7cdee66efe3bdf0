struct Point {
    union { int whole; float real; };
    struct { int depth; };
};
struct Point plain = {1, 2};
struct Point named = {.whole = 1, 2};
