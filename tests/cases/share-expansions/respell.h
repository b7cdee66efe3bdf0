#ifndef RESPELL_H
#define RESPELL_H
#undef cold
#define cold __attribute__((cold))
#endif
