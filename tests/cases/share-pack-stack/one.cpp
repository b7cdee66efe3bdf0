#include "wire.h"
#include "open.h"
#pragma pack(pop)
#pragma pack(pop)
void one() { probe(); }
