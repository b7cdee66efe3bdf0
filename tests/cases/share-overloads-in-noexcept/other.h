#pragma once
void put(long);
namespace lib { void take(long); }
