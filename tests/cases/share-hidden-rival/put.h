#pragma once
namespace inner {
void put(long);
}
