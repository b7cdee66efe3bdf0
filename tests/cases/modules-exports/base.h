#pragma once
struct Base { int id; };
int base_rate();
