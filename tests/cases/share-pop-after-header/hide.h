#ifndef HIDE_H
#define HIDE_H
#pragma push_macro("MODE")
#undef MODE
#define MODE 2
#define RESTORE _Pragma("pop_macro(\"MODE\")")
int hide(void);
#endif
