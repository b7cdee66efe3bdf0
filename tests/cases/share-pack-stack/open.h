#ifndef OPEN_H
#define OPEN_H
#pragma pack(push, 1)
#pragma pack(push, 2)
#endif
