struct Seat { int row; };
enum class Side { left };
typedef unsigned long Count;
Seat *find();
Count count();
struct Base { virtual void sit(); virtual void rise(); };
struct Chair : Base { void sit() override; void rise() final; };
auto first() { return *find(); }
auto second() -> decltype(find());
using Found = decltype(find());
template <class T> void keep(T value) { auto copy = value; (void)copy; }
int use(Seat (&seats)[2])
{
    auto *seat = find();
    const auto &same = *seat;
    decltype(same) again = same;
    decltype(auto) side = Side::left;
    auto total = count();
    auto plain = 1;
    auto [row] = same;
    for (auto &each : seats) keep(each);
    return again.row + int(side) + int(total) + plain + row;
}
