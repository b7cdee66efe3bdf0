int outside() { return 1; }
extern "C" int c_open() { return 0; }
