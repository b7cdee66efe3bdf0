#ifndef CONFIG_H
#define CONFIG_H
#define VERSION 1
#endif
