int *make() { return new int; }
