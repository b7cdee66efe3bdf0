struct part { int low, high; };
struct header { struct part part; int reserved; };
_Static_assert(sizeof(struct header) == 12, "");
struct frame { int gap, length; };
_Static_assert(__builtin_offsetof(struct frame, length) == 4, "");
struct __attribute__((packed)) wire { char pad; int value; } *wire;
struct uart { volatile int status, data; } *uart;
struct plain { int spare, count; };
_Static_assert(sizeof(struct plain *) == sizeof(void *), "");
struct __attribute__((packed)) idle { char nothing; };
int main(void) { return wire->value + uart->data + sizeof(struct plain); }
