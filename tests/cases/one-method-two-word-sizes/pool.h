#pragma once
typedef __SIZE_TYPE__ count_t;
struct Pool { int take(count_t n); int take(char c) { return c; } int spare(count_t) { return 0; } };
#define GETTER(name) int name() { return 0; } int name(int) { return 1; }
struct Box { GETTER(width) };
