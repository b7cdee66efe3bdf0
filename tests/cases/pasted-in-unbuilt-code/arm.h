#define CACHE(what) arm_##what()
