#ifndef HIDE_H
#define HIDE_H
#pragma push_macro("MODE")
#undef MODE
#define MODE 2
int hide(void);
#endif
