/* Narrows a search to the places that may hold a match. They still have to be read. */
#ifndef REFSCOPE_STORE_SEARCH_H
#define REFSCOPE_STORE_SEARCH_H

#include "store/store.h"

/* What a match must contain, apart from ASCII case: `text`, and all of the parts, or if it is a
 * choice, one of them. All zeroes needs nothing. */
typedef struct TextNeed {
    Slice text;
    bool is_choice;
    const struct TextNeed *parts; /* the first */
    const struct TextNeed *next;  /* among its parent's parts */
} TextNeed;

typedef struct {
    FileId file;
    uint32_t chunk;
} ChunkAddress;

/* Each is in ascending order. All zeroes is an empty set. */
typedef struct {
    VECTOR(ChunkAddress) chunks;
    Numbers name_ranges; /* by the plain names of symbols, and their initials */
    Numbers path_ranges;
} Candidates;

void candidates_release(Candidates *candidates);
/* It narrows by the first few dozen grams only, so its time does not follow the need's size. */
bool store_candidates(Store *store, const TextNeed *need, Candidates *candidates, Error *error);

/* The file of a candidate. An address that the index does not have is damage. */
bool store_candidate_file(Store *store, ChunkAddress address, const StoredFile **file,
                          Error *error);

/* Whether a name or a path is wanted. It lasts until the filter returns. */
typedef bool (*NameFilter)(void *context, const char *name);

/* Visits the listed symbols of a range whose plain name passes the filter. */
bool store_name_range(Store *store, uint32_t range, NameFilter filter, SymbolVisitor visit,
                      void *context, Error *error);
/* The same for those whose plain name starts with `prefix`, apart from ASCII case. */
bool store_names_starting(Store *store, const char *prefix, NameFilter filter, SymbolVisitor visit,
                          void *context, Error *error);
/* The same for those whose plain name is `name`, apart from ASCII case. */
bool store_names_equal(Store *store, const char *name, NameFilter filter, SymbolVisitor visit,
                       void *context, Error *error);
/* Appends the files of a range whose path passes the filter. */
bool store_path_range(Store *store, uint32_t range, NameFilter filter, void *context,
                      StoredFiles *files, Error *error);

/* Appends the ids of all files whose path passes the filter, without reading their records. */
bool store_ids_in_path_order(Store *store, NameFilter filter, void *context, Numbers *ids,
                             Error *error);

/* In lower case: "gfi" for getFrameIndex, get_frame_index and GET_FRAME_INDEX. */
typedef struct {
    char text[16];
} Initials;

Initials name_initials(const char *name);

#endif
