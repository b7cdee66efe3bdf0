#pragma once
void put(int);
namespace lib { void take(int); }
