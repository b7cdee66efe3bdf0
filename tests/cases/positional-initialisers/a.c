struct point { int x;
               int y; };
struct line { struct point from;
              struct point to;
              int : 3;
              int width; };
union number { int whole;
               float part; };
struct line flat = {
    1,
    2,
    3,
    4,
    5,
};
struct line mixed = {
    .to.x = 1,
    2,
    3,
};
struct point list[] = {
    [2] = {7},
    [4].x = 1,
    8,
};
union number number = {1};
