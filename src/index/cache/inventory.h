/* Gathers the manifests of all units into what the linker wants: for each file, its text and the
 * fragments that count. A prelude's fragments count only in the parts that at least one unit
 * needed. The order of the calls is:
 *
 *     inventory_add_unit, _add_fragment and _add_file    in any order
 *     inventory_add_guess                                for each guessed unit
 *     inventory_look_again                               if anything was parsed
 *     inventory_finish                                   which prepares the linker's input
 *     inventory_note_reads                               once the linker has read the files
 *
 * If `unsteady` or `lacks_facts` is then set, the driver starts again. */
#ifndef REFSCOPE_INDEX_CACHE_INVENTORY_H
#define REFSCOPE_INDEX_CACHE_INVENTORY_H

#include "index/cache/disk.h"
#include "index/cache/stored_manifest.h"
#include "index/compdb/privacy.h"
#include "index/link/link.h"
#include "store/cache.h"

/* One fragment that counts for a file. */
typedef struct {
    uint64_t fragment;
    uint64_t text_hash; /* of the text that it is about */
    uint64_t digest;    /* of what counts in it */
    Slice counted;      /* of a prelude's fragment: the parts that count */
    bool lacks_figures; /* its values, sizes, tables and macro calls are to be left out */
} Contribution;

typedef struct {
    const char *path;
    FileRole role;
    uint64_t variant; /* see LinkFile */
    VECTOR(Contribution) contributions;
    uint64_t text_hash;             /* as the first unit saw it */
    bool was_seen_twice;            /* with two texts */
    bool changed_late, lacks_facts; /* as reading it for the link showed */
} InventoryFile;

typedef struct {
    uint64_t id;
    Buffer counted;
    uint32_t units;        /* the built ones, which alone add to `counted` */
    StoredManifest stored; /* loaded for guessed units */
} InventoryPrelude;

/* Set the first five, and zero the rest. */
typedef struct {
    Cache *cache;
    Disk *disk;
    Privacy *privacy;
    bool is_partial; /* it is a shard's, so its facts cannot be settled yet */
    bool is_final;   /* nothing will be parsed again */

    Arena arena;
    VECTOR(InventoryFile) files;
    VECTOR(InventoryPrelude) preludes;
    Map file_by_path, prelude_by_id, contributed;
    Map listed; /* hashes of the paths of the tree's text files; set it for inventory_add_guess */
    Map fragments;    /* all that the cache must keep */
    Hashes manifests; /* the same for manifests, but for the preludes' */
    Map held_groups;  /* the keys of the unions of groups.h that were added as they were found */
    Strings unsteady; /* files whose text is not what every unit saw */
    bool embeds_withheld, guess_read_withheld;
    bool lacks_facts; /* the cache has lost some */
} Inventory;

void inventory_release(Inventory *inventory);

void inventory_add_unit(Inventory *inventory, const Manifest *manifest);
/* The same for a guessed unit, once all other facts are in. It gives facts only to files that have
 * no other role than FILE_TEXT, and brings in none that is withheld or that git ignores. If it read
 * a withheld file it gives no figures, and if that is TEXT_NAMELESS it is refused.
 *
 * A shard's inventory keeps the facts apart as variants of their files, and appends those. */
bool inventory_add_guess(Inventory *inventory, const Manifest *manifest, Hashes *variants);
/* FILE_TEXT also for a file that it lacks. */
FileRole inventory_role(const Inventory *inventory, const char *index_path);
/* A file with no facts of its own. It keeps a higher role if it has one. */
void inventory_add_file(Inventory *inventory, const char *index_path, FileRole role);
/* Adds a cached fragment about the text that has `text_hash`. The file gets at least the role. */
void inventory_add_fragment(Inventory *inventory, const char *index_path, FileRole role,
                            uint64_t text_hash, uint64_t fragment);
/* Normalizes facts, puts them in the cache, and gives their fragment's key. */
uint64_t inventory_store_facts(Inventory *inventory, Facts *facts);

/* After a parse: has the disk look again at the files that have facts, which may have changed under
 * the compiler, and at all others too if it saw them long ago. */
void inventory_look_again(Inventory *inventory);
/* Fills in the files of `input` and how to read them. Facts about other text than the disk has now
 * are left out, and their files listed in `unsteady`. */
void inventory_finish(Inventory *inventory, LinkInput *input);
/* After the files were read: adds what went wrong then to `unsteady` and `lacks_facts`. */
void inventory_note_reads(Inventory *inventory);

#endif
