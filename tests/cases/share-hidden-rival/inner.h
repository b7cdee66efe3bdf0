#pragma once
namespace inner {
void put(long);
inline void run() { put(1); }
}
