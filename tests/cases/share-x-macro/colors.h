#ifndef COLORS_H
#define COLORS_H
#define COLOR(name) name,
enum color {
#include "colors.def"
};
#endif
