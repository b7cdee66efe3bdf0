struct Alone { int size() { return 0; } };
