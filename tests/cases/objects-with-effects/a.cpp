#include <mutex>
#include <string>
int enrol(), count;
struct Point { int x; Point(int a) { x = a; } };
struct Flush { ~Flush() { count++; } };
struct Holder { Flush flush; int spare; };
constexpr int twice(int n) { return 2 * n; }
static int enrolled = enrol();
static bool ran = [] { return ++count; }();
static Flush at_exit[2];
static Holder holder;
static Point origin(0);
static std::string label = "idle";
static int four = twice(2);
static auto later = [] { return enrol(); };
std::mutex lock;
template <class Guard> void guarded() { Guard guard(lock); }
int main()
{
    std::lock_guard<std::mutex> held(lock);
    Point corner(1);
    int result = enrol();
}
