#ifndef SYSTEM_SCOPE_H
#define SYSTEM_SCOPE_H
#define BEGIN_SCOPE namespace wrapped {
#define END_SCOPE }
#endif
