int original(void);
int main(void) { return original(); }
