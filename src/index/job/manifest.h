/* What one parse depended on, and which fragments it gave. It is the cache's entry for a unit or a
 * prelude, and holds as long as its inputs and probes do. */
#ifndef REFSCOPE_INDEX_JOB_MANIFEST_H
#define REFSCOPE_INDEX_JOB_MANIFEST_H

#include "base/wire.h"

/* A file that the compiler read. */
typedef struct {
    const char *path; /* in the index */
    uint64_t hash;
    uint64_t fragment; /* the hash of this parse's facts about it, or 0 */
    Slice parts;       /* a prelude's only: the parts in that fragment, as wire numbers */
} Input;

/* A path that decided which header was found, or that a #embed or a discarded parse read. Both
 * paths are spelled as place_index_path does. */
typedef struct {
    const char *path;
    const char *resolved; /* where its links led; "" if no file could be read there, or with a slash
                             no folder */
    uint64_t hash;        /* of the content, if that was read; else 0 */
} Probe;

/* One layer of the prelude under a parse. */
typedef struct {
    uint64_t prelude;
    Slice counted; /* for a unit: the layer's parts whose facts are the unit's too */
} LayerUse;

/* The files that a prelude was saved in. */
typedef struct {
    uint64_t hash;    /* of their content; 0 if one cannot be read */
    uint64_t changed; /* a hash of when they last changed, which no archive or checkout can set */
} PreludeFiles;

/* Strings and slices are borrowed. */
typedef struct {
    const char *first_error; /* "" if there was none */
    const char
        *posed_error;   /* why the unit was read as clang would, and not as its compiler; or "" */
    uint64_t id;        /* of a prelude: it names its files, and is new with every build */
    uint64_t stamps;    /* of a prelude: the compiler loads it only while these are the same */
    PreludeFiles saved; /* of a prelude, once it is in the cache */
    uint64_t modules;   /* a hash of the list in which modules were looked up, or 0 */
    uint64_t place;     /* the place_hash of the only place in which it holds, or 0 */
    VECTOR(Input) inputs;
    VECTOR(Probe) probes;
    VECTOR(LayerUse) layers; /* the lowest first */
} Manifest;

void manifest_release(Manifest *manifest);
void manifest_encode(const Manifest *manifest, Buffer *out);
/* The result points into the reader's input. */
void manifest_decode(Manifest *manifest, Reader *reader);

/* Adds one input's size and time to `stamps`. */
uint64_t manifest_add_stamp(uint64_t stamps, uint64_t size, int64_t modified);

#endif
