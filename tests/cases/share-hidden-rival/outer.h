#pragma once
namespace outer {
void put(int);
}
