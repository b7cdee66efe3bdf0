void *operator new(decltype(sizeof 0)) { throw 1; }
void operator delete(void *) noexcept {}
void own(int *number) { delete number; }
