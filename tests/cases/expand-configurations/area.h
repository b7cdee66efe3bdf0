#pragma once
#ifdef WIDE
#define WIDTH 16
#define HEIGHT 9
#else
#define WIDTH 4
#define HEIGHT 3
#endif
#define AREA (WIDTH * HEIGHT * SCALE)
static const int area = AREA;
