#ifndef TIGHT_H
#define TIGHT_H
#pragma pack(1)
struct Tight {};
#endif
