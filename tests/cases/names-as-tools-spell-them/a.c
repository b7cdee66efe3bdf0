#define _DARWIN_C_SOURCE
#define PLAIN_SOURCE
void underscored(void) {}
void solve_(void) {}
void shout_(void) {}
void forced(void) {}
void required(void) {}
void listed(void) {}
void from_go(void) {}
void after_import(void) {}
void generated(void) {}
void in_prose(void) {}
void aliased(void) {}
void looked_up(void) {}
void included(void) {}
void printed(void) {}
#ifdef OTHER
void handler(void) WEAK_ALIAS("aliased");
#pragma comment(linker, "/include:included")
void f(void) { dlsym(library, "looked_up"); puts("printed"); }
#endif
