#pragma once
struct base { int size; };
#ifdef WIDE
int wide(void);
#endif
