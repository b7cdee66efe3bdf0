#ifndef CONFIG_H
#define CONFIG_H
#define WIDTH 4
#endif
