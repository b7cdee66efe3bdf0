#define GUARDED(m) __attribute__((guarded_by(m)))
#define NEEDS(m) __attribute__((requires_capability(m)))
#define LINE_ALIGNED __attribute__((aligned(line)))
#define QUOTE(x) #x
struct __attribute__((capability("lock"))) Lock {};
constexpr int line = 64, aligned = 1, printf = 2, count = 3;
namespace bank {
constexpr int line = 32;
struct Vault { Lock lock; };
alignas(line) int inner;
}
struct Till {
    bank::Vault *vault;
    int cash GUARDED(vault->lock);
    void fill(bank::Vault &other) NEEDS(other.lock);
    int coins LINE_ALIGNED;
    alignas(::bank::line) int notes;
};
void say(const char *, ...) __attribute__((format(printf, 1, 2)));
const char *word = QUOTE(count);
template <class T> void put(T *, int) {}
template void put<Till>(Till *line, int count);
int local()
{
    constexpr int line = 16;
    alignas(line) int here = 0;
    auto each = []<class Item, int size>(Item) { return size; };
    struct Pair { int x, y; } pair{};
    auto [x, y] = pair;
    return here + [x] { return x; }() + [&] { return y; }() + int(sizeof each);
}
struct Node { using key = int; };
struct Uses { decltype(Till::cash) copy; int Till::*member; };
template <class T> concept Small = sizeof(T) < line;
Small auto tiny = 'c';
