#ifndef EARLY_H
#define EARLY_H
#define EARLY (1 + 2)
#endif
