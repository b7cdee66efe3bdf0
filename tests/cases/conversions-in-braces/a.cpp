struct Metre { Metre(double) {} };
struct Gram { Gram(int) {} };
struct Pair { Pair(int, int) {} };
struct Flag { operator int() const { return 1; } };
struct Parcel { Metre length; int fragile; };
struct Base { Base(int = 0) {} };
struct Heir : Base { Heir() {} };
struct Thrown { Thrown(int) {} };
struct Given { Given(int) {} };
Parcel parcel{
    .length = 1.0,
    .fragile = Flag{},
};
Gram weights[] = {1, 2};
Pair make() { return {1, 2}; }
void take(Pair, Given = 1);
void run() {
    take({3, 4});
    throw Thrown{1};
}
