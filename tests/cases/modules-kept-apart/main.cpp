import left;
import right;
enum { LIMIT, WIDTH };
struct State { int own; } n;
int helper() { return LIMIT; }
long hidden() { return WIDTH; }
int main()
{
    return lift(helper()) + drop(State{}.own) + hidden() + deep() +
           left_state().up + right_state().get() + Left{}.helper;
}
int depth() { return 2; }
namespace lib { int bottom() { return depth() + top(); } }
namespace parts { struct Nut {}; }
parts::Nut nut;
