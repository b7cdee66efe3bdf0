using size_t = decltype(sizeof 0);
struct Cell {
    static void *operator new(size_t);
    static void *operator new[](size_t);
};
template <int A, int B> struct Placed {
    static void *operator new(size_t, int);
    static void *operator new[](size_t, int);
};
void use(void *, int);
void run(int *numbers)
{
    use(new Cell, numbers[0]);
    use(new Cell[2], 0);
    use(new (numbers[0]) Placed<1, (2 > 1)>, numbers[1]);
    use(new (numbers[0]) Placed<1, (2 > 1)>[3], 0);
    use(new Cell(), numbers[0]);
}
