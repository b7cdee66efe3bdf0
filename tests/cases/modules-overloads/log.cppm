export module log;
export void show(double value);
void show(int level) {}
export template <class T> void trace(T item) { show(1); }
export int width(int columns = 2);
int width(int) { return 0; }
export template <class T> int wide(T item) { return width(item); }
void show(double) { show(0); }
export template <class T> struct Box { template <class U> Box(U) {} T value; };
template <class U> Box(U) -> Box<int>;
template <> void trace(long) {}
