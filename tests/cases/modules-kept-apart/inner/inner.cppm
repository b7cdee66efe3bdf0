module;
#include <config.h>
export module inner;
export int hidden() { return WIDTH; }
#ifdef BUILDING_INNER
export int built();
#endif
