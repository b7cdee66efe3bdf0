/* Answers by name, for the text that no compiler explained.
 *
 * The index has no symbol for what is defined there. It has *tags*, which say where a name is
 * defined, and for each word the files that have it. From those this folder makes up entries, which
 * the rest of src/query handles like any other. There are two sorts:
 *
 *   - The entry of a *shared name* stands for all definitions of that name, of some classes, that
 *     other files can see. The compiler's symbols of that name are among them.
 *   - The entry of a *tag* stands for the definitions of one name in one scope of one file.
 *
 * An entry's id is its word's key, with the classes or a hash of the file and scope in the low
 * bits.
 *
 *     entries.c   makes those entries, also from an id
 *     scan.c      reads a file's words and tags
 *     reach.c     which files' words and tags could mean a symbol
 *     hits.c      the hits in such a file
 *     meaning.c   the other way: what a word could mean
 *     locals.c    the words that mean nothing outside their function
 *     paths.c     the file that an include or a makefile names */
#ifndef REFSCOPE_QUERY_NAMES_INTERNAL_H
#define REFSCOPE_QUERY_NAMES_INTERNAL_H

#include "query/core/internal.h"
#include "store/search.h"
#include "store/words.h"
#include "text/words.h"

/* Names of different classes never mean each other: `p->open` is no call of open(). */
enum {
    CLASS_ORDINARY = 1 << 0,
    CLASS_MEMBER = 1 << 1,
    CLASS_TYPE = 1 << 2,    /* a struct, class, union or enum */
    CLASS_NODE = 1 << 3,    /* a label of a device tree */
    CLASS_FOREIGN = 1 << 4, /* anything in a language such as Python */
    ALL_CLASSES = (1 << 5) - 1,
};

static inline bool entry_is_by_name(const SymbolEntry *entry)
{
    return entry->symbol.flags & SYMBOL_BY_NAME;
}

/* For a use, a call or an include. Definitions also depend on which others there are. */
static inline bool reach_takes(Reach reach, Basis basis)
{
    if (reach == REACH_EVERYWHERE)
        return true;
    return reach == REACH_BUILT ? basis == BASIS_BUILT
                                : (basis == BASIS_NAME) == (reach == REACH_ELSEWHERE);
}

/* ---- scan.c ---- */

/* Some of a file's words, at their offsets in the file. All zeroes is empty. */
typedef struct {
    Buffer text;
    Arena arena;
    WordList words;
} Scan;

/* Replaces the words with at least those from `start` up to `end`. With `wanted`, it may leave out
 * those of other names. */
void scan_words(Query *query, const StoredFile *file, uint32_t start, uint32_t end,
                const char *wanted, Scan *scan);
/* The same for the file's paths. With `file_name`, it may leave out those that end otherwise. */
void scan_paths(Query *query, const StoredFile *file, const char *file_name, Scan *scan);
/* SYNTAX_NONE if the index has no words of the file. */
Syntax scanned_syntax(Query *query, const StoredFile *file);
void scan_release(Scan *scan);
/* Whether it is a use, as store/words.h says. */
bool word_is_a_use(Query *query, const StoredFile *file, const Word *word);

static inline uint32_t tag_role(const NameTag *tag)
{
    return tag->flags & TAG_DECLARATION ? ROLE_DECLARATION : ROLE_DEFINITION;
}

/* A tag knows where its definition starts and ends, as a detail does. */
static inline Detail detail_of_tag(const NameTag *tag)
{
    return (Detail){.offset = tag->offset, .start = tag->start, .end = tag->end, .signature = ""};
}

/* A tag with its name. The strings are answers. */
typedef struct {
    const StoredFile *file;
    NameTag tag;
} FoundTag;
typedef VECTOR(FoundTag) FoundTags;

/* Appends the tags of a chunk: all, or those whose names have the key. */
void tags_in_chunk(Query *query, const StoredFile *file, uint32_t chunk, const WordKey *key,
                   FoundTags *tags);
/* The same for those whose names pass a filter. */
void tags_matching(Query *query, const StoredFile *file, uint32_t chunk, NameFilter filter,
                   void *context, FoundTags *tags);
void tags_of_word(Query *query, const WordFile *word, WordKey key, FoundTags *tags);
/* False if no tag starts there. */
bool tag_at(Query *query, const StoredFile *file, uint32_t offset, FoundTag *found);

/* ---- entries.c ---- */

/* `kinds` has a bit for each SymbolKind. */
uint32_t classes_of(uint32_t kinds, const StoredFile *file);
uint32_t entry_classes(const SymbolEntry *entry);
SymbolEntry *entry_of_shared_name(Query *query, const char *name, uint32_t classes);
SymbolEntry *entry_of_tag(Query *query, const FoundTag *found);
/* What a click on the tag is about: its shared name, if it has no scope and is not private. */
SymbolEntry *entry_shown_for_tag(Query *query, const FoundTag *found);
/* That entry's id, without making it. */
SymbolId id_shown_for_tag(const FoundTag *found);
bool tag_has_entry(const FoundTag *found, const SymbolEntry *entry);
/* NULL if the index has no such word or tag. */
SymbolEntry *entry_of_name_id(Query *query, SymbolId id);
/* Appends the compiler's symbols that the entry of a shared name stands for. */
void add_compiled_namesakes(Query *query, const SymbolEntry *shared, Entries *out);
/* Appends the entries for a target such as `take` or `Fifo::take`, in `file` unless that is NULL.
 */
void add_named_by_tags(Query *query, const char *target, const StoredFile *file, Entries *out);

/* ---- reach.c ---- */

/* Whether a word in `file` could mean a compiled symbol that is defined or declared in `home`. A
 * `file` of NULL stands for any other source, and a `home` of NULL for no file of the tree. */
bool file_could_name(Query *query, const StoredFile *file, const Symbol *symbol,
                     const StoredFile *home);
/* Appends the files with a word or a tag that may be what is wanted. */
void name_files(Query *query, const Wanted *wanted, WordFiles *files);
bool tag_is_wanted(Query *query, const FoundTag *found, const Wanted *wanted);
/* Whether its tags are as good as a built definition, though only their name ties them to it. */
bool tags_rank_as_built(Query *query, const WordFile *word);

/* ---- hits.c ---- */

/* Appends the file's hits by name. A word that has a hit already gets no second one. */
void name_hits(Query *query, const WordFile *word, const Wanted *wanted, Hits *hits);
/* The definition around a word, or 0. */
SymbolId name_container(Query *query, const StoredFile *file, uint32_t offset);
/* Appends the calls by name within a function's definitions. */
void name_callees(Query *query, SymbolEntry *caller, Hits *hits);
/* Appends the members by name in each of a type's definitions. */
void name_members(Query *query, SymbolEntry *type, Hits *hits);

/* ---- meaning.c ---- */

/* Appends what the word could mean. With `is_quick`, a name that very many symbols have gives just
 * its shared name. */
void word_meanings(Query *query, const StoredFile *file, const Word *word, bool is_quick,
                   Entries *out);
/* The same for the tag or the word that covers an offset, also if it is defined nowhere. */
void add_named_at(Query *query, const StoredFile *file, uint32_t offset, Entries *out);

/* ---- locals.c ---- */

/* Whether unread code of its file declares a local or a parameter of that name. */
bool word_is_a_local(Query *query, const StoredFile *file, const Word *word);

/* ---- paths.c ---- */

/* The file that a WORD_PATH names, or NULL. */
const StoredFile *file_named_by(Query *query, const StoredFile *from, Slice path);
/* Whether `from` is `file`, or includes it at any depth. */
bool file_is_included(Query *query, const StoredFile *from, const StoredFile *file);

#endif
