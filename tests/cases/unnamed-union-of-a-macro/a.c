#define HANDLE union { int fd; void *pointer; } u;
#define CHOICE union { int code; }
struct a { HANDLE char flag; CHOICE reason; };
int main(void) { struct a a; return a.u.fd + a.reason.code; }
