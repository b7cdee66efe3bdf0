int width = 1;
void broken(Missing width) { alignas(width) int a; }
constexpr int line = 8;
void sound() { alignas(line) int b; }
