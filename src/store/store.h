/* Reads index.db. A handle sees the index as it was when opened, writes nothing, and belongs to one
 * thread. A damaged index gives errors, never faults. Finding nothing is no error.
 *
 * Files and the meta data belong to the handle and last until store_close. Functions that fill a
 * vector append to it. docs/dev/index-format.md describes what is stored. */
#ifndef REFSCOPE_STORE_STORE_H
#define REFSCOPE_STORE_STORE_H

#include "base/error.h"
#include "facts/checkout.h"
#include "facts/model.h"
#include "facts/tree.h"

#define STORE_FILE_NAME "index.db"
/* A folder of this name may have come with a checkout, so it is not used through a link. */
#define STORE_FOLDER_NAME ".refscope"

/* Texts that the first page of an index has in every format, and no other file. NULL ends them. */
extern const char *const store_marks[];

typedef struct Store Store;

/* Opens `index_folder`/index.db. */
Store *store_open(const char *index_folder, Error *error);
void store_close(Store *store); /* NULL is fine */
/* Whether index.db has changed on disk, so that a new handle would see more. It costs one stat. */
bool store_is_stale(const Store *store);
/* Gives back the memory that a large question took for pages of the index. */
void store_trim(Store *store);

/* ---- The index as a whole ---- */

typedef struct {
    Tree tree;
    Checkout checkout;
    const char *clang_version;
    uint32_t parsed, shared; /* of the last run */
    uint64_t units, files, symbols, occurrences;
    uint64_t source_bytes, index_bytes;
    bool has_names;       /* it has tags and words: see store/words.h */
    bool has_macro_calls; /* format 1 has none */
    uint64_t checksum;    /* differs whenever anything but `parsed` and `shared` does */
} StoreMeta;

const StoreMeta *store_meta(const Store *store);

typedef enum {
    UNIT_CLEAN,
    UNIT_WITH_ERRORS,
    UNIT_FAILED,
    UNIT_SKIPPED,  /* an entry of the database that was not parsed, such as assembler */
    UNIT_EXCLUDED, /* the same, because the user left it out */
    UNIT_OUTCOME_COUNT
} UnitOutcome;

typedef struct {
    const char *path; /* in the index */
    UnitOutcome outcome;
    const char *reason; /* the first error, or ""; see also unit_was_read_as_clang */
    bool is_guessed;    /* no command of the database compiles it */
} StoredUnit;
typedef VECTOR(StoredUnit) StoredUnits;

static inline bool unit_is_skipped(const StoredUnit *unit)
{
    return unit->outcome == UNIT_SKIPPED || unit->outcome == UNIT_EXCLUDED;
}

/* Whether it had errors as its own compiler reads it, but none as clang does. The first of those
 * errors is then its reason. */
static inline bool unit_was_read_as_clang(const StoredUnit *unit)
{
    return !unit->is_guessed && unit->outcome == UNIT_CLEAN && *unit->reason;
}

/* Whether it is one of the database's own units, which alone count in StoreMeta. */
static inline bool unit_is_built(const StoredUnit *unit)
{
    return !unit->is_guessed && !unit_is_skipped(unit);
}

/* The built, the guessed and the skipped, in path order. */
bool store_units(Store *store, Arena *arena, StoredUnits *units, Error *error);

bool store_coverage(Store *store, CodeCoverage *coverage, Error *error);

/* ---- Files. Path order is byte order. ---- */

/* Never 0. Ids follow the index's history, not its content, so they are not for users' eyes. */
typedef uint32_t FileId;

typedef enum {
    FILE_TEXT,     /* a text file of the tree that no unit read */
    FILE_UNPARSED, /* the source of a unit that gave no facts; its words make marks doubtful */
    FILE_COMPILED,
    FILE_GUESSED,   /* only a unit with guessed flags read it */
    FILE_ROLE_COUNT /* The numbers are stored, so a new role goes last. */
} FileRole;

typedef struct {
    uint32_t offset, line;
} ChunkStart;

/* A line ends with LF, CRLF, a lone CR or the file. An empty file has no lines and one chunk. */
typedef struct {
    FileId id;
    FileRole role;
    Withheld withheld;
    bool generated; /* a notice in it says so, or (for a reader) it lies in a build folder */
    const char *path;
    uint32_t size, lines;
    uint64_t text_hash;
    uint32_t chunk_count;
    const ChunkStart *chunks; /* with one more at the end: {size, lines + 1} */
} StoredFile;
typedef VECTOR(const StoredFile *) StoredFiles;

/* Whether a compiler read it, built or guessed. */
static inline bool role_has_facts(FileRole role)
{
    return role == FILE_COMPILED || role == FILE_GUESSED;
}

static inline bool stored_has_facts(const StoredFile *file)
{
    return role_has_facts(file->role);
}

/* Sets `*file` to NULL if there is none. A file has one address for the life of the handle. */
bool store_file_by_path(Store *store, const char *path, const StoredFile **file, Error *error);
/* Two files of one path have the same text and facts if they have the same digest, whichever index
 * they are in. */
bool store_file_digest(Store *store, const StoredFile *file, uint64_t *digest, Error *error);
/* Those whose path is `suffix` or ends in "/" and `suffix`, in path order. */
bool store_files_by_suffix(Store *store, const char *suffix, StoredFiles *files, Error *error);
/* Those whose path starts with `prefix`, in path order; "" gives all. */
bool store_files_by_prefix(Store *store, const char *prefix, StoredFiles *files, Error *error);

typedef struct {
    const char *name;       /* the last part of its path */
    const StoredFile *file; /* NULL for a folder */
} FolderEntry;
typedef VECTOR(FolderEntry) FolderEntries;

/* The children of `folder`, in path order. It is "" for the top, which holds the root's files and
 * the build folders, "/" for the top of all other files, and else has no slash at its end. */
bool store_folder(Store *store, const char *folder, Arena *arena, FolderEntries *entries,
                  Error *error);

typedef struct {
    const StoredFile *file; /* at the other end */
    uint32_t line;          /* of the #include */
} Inclusion;
typedef VECTOR(Inclusion) Inclusions;

/* The indexed files that `file` includes, in line order. */
bool store_includes(Store *store, const StoredFile *file, Inclusions *found, Error *error);
/* The files that include `file`, in order of path and line. */
bool store_includers(Store *store, const StoredFile *file, Inclusions *found, Error *error);

/* ---- Chunks: whole lines, about 16 KB of them. A chunk starts outside any comment, string or
 * directive (short of one over 256 KB), so a lexer can start there. Offsets are the file's. ---- */

/* The chunk that holds a line or an offset; the last one for anything past the end. */
uint32_t stored_chunk_of_line(const StoredFile *file, uint32_t line);
uint32_t stored_chunk_of_offset(const StoredFile *file, uint32_t offset);

/* Replaces `text` with the chunk's, which starts at file->chunks[chunk]. */
bool store_chunk_text(Store *store, const StoredFile *file, uint32_t chunk, Buffer *text,
                      Error *error);
/* Replaces `text` with the file's from `start` up to `end`, both clamped to its size. */
bool store_text(Store *store, const StoredFile *file, uint32_t start, uint32_t end, Buffer *text,
                Error *error);

typedef VECTOR(Span) Spans;

/* The facts whose offset lies in one chunk, in the order of facts_normalize. All lie within the
 * file, but may end in a later chunk. All zeroes is an empty set, and reusing one saves time. */
typedef struct {
    CHUNK_FACT_KINDS(FACT_LIST_MEMBER)
    Spans inactive; /* cut at the chunk's ends */
    Hashes symbols; /* every symbol that the chunk names, once */
    Buffer bytes;   /* holds the strings */
} ChunkFacts;

void chunk_facts_release(ChunkFacts *facts);
/* Replaces `facts`. */
bool store_chunk_facts(Store *store, const StoredFile *file, uint32_t chunk, ChunkFacts *facts,
                       Error *error);

/* ---- Attachments. Two configurations of a file may give two with one key and ordinal. ---- */

typedef struct {
    const StoredFile *file;
    uint64_t id, key;
    uint32_t ordinal, offset;
} StoredAttachment;
typedef VECTOR(StoredAttachment) StoredAttachments;

/* In order of path and ordinal. */
bool store_attachments(Store *store, AttachmentKind kind, uint64_t key, StoredAttachments *found,
                       Error *error);
/* In order of offset: from those at the last offset that is not after `start`, up to `end`. */
bool store_attachments_in(Store *store, AttachmentKind kind, const StoredFile *file, uint32_t start,
                          uint32_t end, StoredAttachments *found, Error *error);
/* One attachment of each file that has any of that kind. */
bool store_attachment_of_each_file(Store *store, AttachmentKind kind, StoredAttachments *found,
                                   Error *error);
/* Replaces `bytes`. */
bool store_attachment_bytes(Store *store, const StoredAttachment *attachment, Buffer *bytes,
                            Error *error);

/* ---- Symbols. Counts are of distinct offsets. ---- */

typedef struct {
    Symbol symbol;
    uint32_t definitions, declarations, uses; /* in all files, without those of its twins */
    bool has_twins;                           /* it is open, and some symbol is a twin to it */
} StoredSymbol;
typedef VECTOR(StoredSymbol) StoredSymbols;

/* `found->symbol.id` is 0 if there is none. Strings are in `arena`. */
bool store_symbol(Store *store, SymbolId id, Arena *arena, StoredSymbol *found, Error *error);

/* A search by name sees only listed symbols, and of the open ones only those that have no twin. */
static inline bool symbol_is_listed(const Symbol *symbol)
{
    return !(symbol->flags & SYMBOL_LOCAL) && !symbol_is_bare_name(symbol);
}

/* Those of exactly this plain name, in no stated order. */
bool store_symbols_named(Store *store, const char *name, Arena *arena, StoredSymbols *found,
                         Error *error);

/* A visitor returns false to stop, which is no error. It may use the handle. What it is given lasts
 * until it returns. */
typedef bool (*SymbolVisitor)(void *context, const StoredSymbol *symbol);

/* Visits every symbol, local and open ones too, in no stated order. */
bool store_each_symbol(Store *store, SymbolVisitor visit, void *context, Error *error);
/* Visits the listed symbols that have a definition and no use of their own, in no stated order. */
bool store_each_unused_symbol(Store *store, SymbolVisitor visit, void *context, Error *error);

/* What a chunk holds of a symbol. The first four are the role classes. */
enum {
    HOLDS_DEFINITION = ROLE_DEFINITION,
    HOLDS_DECLARATION = ROLE_DECLARATION,
    HOLDS_USE = ROLE_USE,
    HOLDS_EXPANDED = ROLE_EXPANDED,
    HOLDS_CALLEE = 1 << 4, /* an occurrence with ROLE_CALL whose container is the symbol */
};

typedef struct {
    uint32_t chunk;
    uint32_t holds;
} PlaceChunk;

typedef struct {
    uint32_t definitions, declarations, uses;
    uint32_t reads, writes, calls, addresses; /* among the uses */
} PlaceCounts;

/* What one file has of a symbol. */
typedef struct {
    const StoredFile *file;
    PlaceCounts counts;
    uint32_t chunk_count;     /* never 0 */
    const PlaceChunk *chunks; /* ascending */
} SymbolPlace;
typedef VECTOR(SymbolPlace) SymbolPlaces;

/* The files where some chunk holds any of `holds`, in path order, each with only those chunks. */
bool store_places(Store *store, SymbolId id, uint32_t holds, Arena *arena, SymbolPlaces *places,
                  Error *error);

/* Why the compiler tied no symbol to a word. */
typedef enum {
    MENTION_INACTIVE,    /* in inactive code */
    MENTION_MACRO_BODY,  /* in the body of a macro that was never expanded */
    MENTION_FAILED_UNIT, /* in the source of a unit that failed */
    MENTION_UNRESOLVED,  /* in a template never instantiated, a dropped argument, an attribute */
    MENTION_COUNT
} MentionReason;

/* A *mention* is a word that the compiler tied to no symbol, and that may therefore be a hidden use
 * of any symbol of that name. Only the first in each file is kept. Outside the tree, only a word
 * after `::` counts. */
typedef struct {
    const StoredFile *file;
    uint32_t line;
    MentionReason reason;
} Mention;
typedef VECTOR(Mention) Mentions;

/* In path order. */
bool store_mentions(Store *store, const char *name, Mentions *mentions, Error *error);

/* ---- Relations. Each comes once, however many files give it, in no stated order. ---- */

typedef VECTOR(Relation) Relations;

/* Every `to` of the relations from `from`: a class's bases, a macro's open symbol. */
bool store_related_from(Store *store, RelationKind kind, SymbolId from, Hashes *ids, Error *error);
/* Every `from` of the relations to `to`: derived classes, an open symbol's twins. */
bool store_related_to(Store *store, RelationKind kind, SymbolId to, Hashes *ids, Error *error);
/* Either of those two, from built files only. */
bool store_related_in_build(Store *store, RelationKind kind, SymbolId id, bool is_from, Hashes *ids,
                            Error *error);
/* Those that one file gives. */
bool store_file_relations(Store *store, const StoredFile *file, Relations *relations, Error *error);

typedef struct {
    const StoredFile *file;
    Relation relation;
} FileRelation;
typedef VECTOR(FileRelation) FileRelations;

/* The relations that hand a function from a symbol, or to it: once for each place. */
bool store_handovers(Store *store, SymbolId id, bool is_from, FileRelations *found, Error *error);

#endif
