inline int size_of(Before b) { return b.size; }
