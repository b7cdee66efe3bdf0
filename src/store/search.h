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

/* Visits the paths of a range, for as long as `visit` gives true. */
bool store_each_path(Store *store, uint32_t range, NameFilter visit, void *context, Error *error);

/* Appends the ids of all files whose path passes the filter, without reading their records. */
bool store_ids_in_path_order(Store *store, NameFilter filter, void *context, Numbers *ids,
                             Error *error);

/* A listed symbol that occurs somewhere, as far as a search needs it. */
typedef struct {
    SymbolId id;
    Slice name;
    Slice scope;         /* the innermost alone, without a template's arguments */
    uint32_t letter_set; /* of the name; see text/name_match.h */
    uint32_t uses;
    SymbolKind kind;
    bool is_open; /* so it may have twins, and is then not to be shown */
} ListedName;

typedef struct {
    uint32_t letter_set;
    int most_lacking;                                     /* of those letters */
    bool (*visit)(void *context, const ListedName *name); /* as a SymbolVisitor does */
    void *context;
} NameScan;

/* Visits the names that have enough of the letters, in no stated order. */
bool store_each_name(Store *store, const NameScan *scan, Error *error);
/* Visits the listed symbols whose plain name is `name`, apart from ASCII case. */
bool store_each_namesake(Store *store, const char *name, SymbolVisitor visit, void *context,
                         Error *error);

#endif
