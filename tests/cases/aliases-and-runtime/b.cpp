namespace io { int put(int n) { return n; } int put(long n) { return 0; } }
extern "C" int put_c(int) __attribute__((alias("_ZN2io3putEi")));
extern "C" int send_now(int), shown;
int main() { return send_now(shown); }
