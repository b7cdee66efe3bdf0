#include "open.h"
#pragma pack(pop)
#include "wire.h"
#pragma pack(pop)
void odd() { probe(); }
