/* Verifies a cache, with its preludes, for `refscope check`. It changes nothing. */
#ifndef REFSCOPE_INDEX_CACHE_VERIFY_H
#define REFSCOPE_INDEX_CACHE_VERIFY_H

/* From the best to the worst. One that a killed run left in mid-change counts as in use. */
typedef enum { CACHE_ABSENT, CACHE_SOUND, CACHE_IN_USE, CACHE_DAMAGED } CacheState;

/* `folder` has the cache's file. The caller keeps writers out. */
CacheState verify_cache(const char *folder);

#endif
