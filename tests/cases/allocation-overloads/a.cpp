#include <new>
struct Pool {};
struct Base {
    static void *operator new(std::size_t);
    static void *operator new(std::size_t, std::align_val_t);
    static void *operator new(std::size_t, const std::nothrow_t &) noexcept;
    template <class T> static void *operator new(std::size_t, T *, int);
    static void *operator new[](std::size_t);
    static void operator delete(void *, std::size_t);
    static void operator delete(void *, std::align_val_t);
    static void operator delete[](void *);
    static void operator delete(void *, const std::nothrow_t &);
};
struct Heir : Base {};
struct alignas(256) Wide : Base {};
void *operator new(std::size_t) { throw 1; }
void *operator new[](std::size_t, Pool &) { return nullptr; }
void operator delete[](void *, Pool &) {}
void operator delete(void *, std::size_t) noexcept {}
using Row = Heir[4];
#define MAKE(type) new type
template <class T> T *create() { return new T; }
void run(Pool &pool, Heir *heir, Wide *wide, int *number)
{
    new Heir;
    new Wide;
    new (std::nothrow) Heir;
    new (&pool, 1) Heir;
    new Row;
    ::new Heir;
    new int;
    new (pool) int[3];
    MAKE(Wide);
    create<Heir>();
    delete heir;
    delete wide;
    delete[] heir;
    ::delete heir;
    delete number;
}
