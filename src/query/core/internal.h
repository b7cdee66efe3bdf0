/* What the folders of src/query share, and no other code sees.
 *
 * A Query remembers the first failure of its store, and from then on reads as empty. So nothing
 * here returns an error: each public function asks once, at its end, with query_check. */
#ifndef REFSCOPE_QUERY_CORE_INTERNAL_H
#define REFSCOPE_QUERY_CORE_INTERNAL_H

#include "base/map.h"
#include "query/core/results.h"
#include "store/store.h"

typedef struct SymbolEntry SymbolEntry;
typedef VECTOR(SymbolEntry *) Entries;

typedef struct Pasting Pasting;
typedef struct Tallies Tallies;
typedef enum { TALLY_UNUSED, TALLY_ONLY_GENERATED, TALLY_KIND_COUNT } TallyKind;

struct Query {
    char *index_folder;
    char *user_folder; /* or NULL */
    char *base_folder; /* of the current index, beside which the versions are kept */
    char *version;     /* the name of a kept one, or NULL */
    Store *store;
    bool failed;
    Error failure;
    QueryCommons *commons;          /* borrowed, or NULL */
    QueryCount *awaited;            /* of the commons, if that is why it failed */
    bool (*watcher)(void *context); /* or NULL */
    void *watcher_context;

    Arena answers; /* emptied by query_end */
    /* The very long line that was last copied into `answers`: its file and start, and the copy. */
    uint64_t long_line_key;
    const char *long_line;
    Strings cited; /* the files that the answers so far speak of */
    Map cited_hashes;

    /* These last while the index stays the same. */
    Tree tree;
    char *moved_root; /* tree.root, if it is not the stored one */
    struct ChunkCache *chunks;
    Tallies *tallies[TALLY_KIND_COUNT]; /* each NULL until it is needed */
    Pasting *pasting;                   /* the same */
    Map sources, built_folders; /* hashes of the units' paths and folders, once they are needed */
    /* The ids of the files that fill any struct unseen, and one of no known type; the same. */
    Map filling, filling_untyped;
    /* The last answers of names_the_file and of file_is_included, as sets of file ids. */
    uint64_t file_name_key;
    const StoredFile *includer;
    Map files_with_the_name, included;
    /* The hashes of the names that word_is_a_local last found, and their file. */
    const StoredFile *file_of_local_names;
    Map local_names;

    bool follows_only_built; /* relations, during a question of REACH_BUILT */

    /* The symbols met so far. They outlive query_end unless there are too many. */
    Arena entry_memory;
    Entries entries;
    Map entry_of_id;
};

/* Calls a reading function of the store, supplying its first and last arguments. A function that
 * it calls back may fail the query too. Once the query has failed or is stopped, nothing is called
 * and no argument is evaluated, so a loop must not count on this to move it on. */
#define STORE_READ(query, function, ...)                                                           \
    (void)((query)->failed = !query_goes_on(query) ||                                              \
                             !function((query)->store, __VA_ARGS__, &(query)->failure) ||          \
                             (query)->failed)

/* For stored bytes that make no sense. The first failure stays. */
void query_report_damage(Query *query, const char *what, const StoredFile *file);

/* Ends the life of the answers so far, and of their symbols, as query_end does. */
void query_forget_answers(Query *query);

/* NULL if the index has no such file. */
const StoredFile *query_file(Query *query, const char *path);

/* Copies a vector's items to where answers live. */
#define answer_copy(query, vector)                                                                 \
    ((__typeof__((vector)->items))arena_copy(&(query)->answers, (const void *)(vector)->items,     \
                                             (vector)->count, sizeof *(vector)->items))

/* The same for a text, which it releases. A NUL follows the copy. */
static inline Slice answer_take_text(Query *query, Buffer *text)
{
    Slice copy = {arena_slice(&query->answers, buffer_slice(text)), text->length};
    buffer_release(text);
    return copy;
}

/* ---- find_tree.c ---- */

/* Sets `tree` for a store that was just opened. It empties `answers`. */
void place_tree(Query *query);

/* ---- chunk.c: text and facts, through a cache ---- */

typedef struct {
    uint32_t number;
    uint32_t start; /* its offset */
    Slice text;     /* without its line end; it lasts until text is next read */
} Line;

typedef struct {
    const Occurrence *items;
    size_t count;
} OccurrenceList;

typedef struct {
    const Detail *items;
    size_t count;
} DetailList;

typedef enum { BY_SYMBOL, BY_CONTAINER } Grouping;

/* chunks_trim forgets only what is unusually large. */
void chunks_forget(Query *query);
void chunks_trim(Query *query);
/* They last until the next call. Code that asks about symbols meanwhile must keep its own. */
const ChunkFacts *chunk_facts(Query *query, const StoredFile *file, uint32_t chunk);
/* The same for the chunk that holds an offset. */
const ChunkFacts *facts_at_offset(Query *query, const StoredFile *file, uint32_t offset);
/* In order, all that have `id` as their symbol or container, among a bounded number of others. They
 * last as long as the chunk's facts. */
OccurrenceList chunk_occurrences_near(Query *query, const StoredFile *file, uint32_t chunk,
                                      Grouping grouping, SymbolId id);
/* Replaces the caller's own `facts`. */
void chunk_read_facts(Query *query, const StoredFile *file, uint32_t chunk, ChunkFacts *facts);

/* A chunk may be one line of any length, so these three search it by halves. */
OccurrenceList occurrences_between(const ChunkFacts *facts, uint32_t start, uint32_t end);
DetailList details_of(const ChunkFacts *facts, uint32_t offset, SymbolId id);
bool is_inactive(const ChunkFacts *facts, uint32_t offset);

Line line_at_offset(Query *query, const StoredFile *file, uint32_t offset);
/* The same, for a walk that will not come back. It uses one buffer instead of filling the cache. */
Line line_in_passing(Query *query, const StoredFile *file, uint32_t offset);
/* Past the last line is an empty one, at the file's end. */
Line line_of_number(Query *query, const StoredFile *file, uint32_t number);
Position position_at(Query *query, const StoredFile *file, uint32_t offset);
/* Appends the text from `start` up to `end`, both clamped to the file. */
void add_file_text(Query *query, const StoredFile *file, uint32_t start, uint32_t end, Buffer *out);

/* ---- entry.c: symbols, and what open symbols stand for ---- */

typedef struct {
    SymbolEntry *const *items;
    size_t count;
} EntryList;

/* An occurrence, as an answer tells of it. */
typedef struct {
    const StoredFile *file; /* NULL for none */
    uint32_t offset, length;
    uint32_t roles;
    unsigned depth;
    bool indirect;
    bool is_by_name;
    bool is_repeat;
    uint32_t via_count;
    SymbolEntry *entry; /* what it is about, which need not be the occurrence's own symbol */
    SymbolId container;
    const FileRelation *via;
} Hit;
typedef VECTOR(Hit) Hits;

/* Of what a compiler said about the file. */
static inline Basis file_basis(const StoredFile *file)
{
    return file->role == FILE_GUESSED ? BASIS_GUESSED : BASIS_BUILT;
}

static inline Basis hit_basis(const Hit *hit)
{
    return hit->is_by_name ? BASIS_NAME : file_basis(hit->file);
}

static inline Hit hit_of(const StoredFile *file, const Occurrence *occurrence, SymbolEntry *entry)
{
    return (Hit){.file = file,
                 .offset = occurrence->offset,
                 .length = occurrence->length,
                 .roles = occurrence->roles,
                 .entry = entry,
                 .container = occurrence->container};
}

typedef struct {
    bool unreferenced;
    Doubt doubt;
} Verdict;

/* A symbol, and what has been worked out about it. */
struct SymbolEntry {
    Symbol symbol;                            /* first, for entry_of */
    uint32_t definitions, declarations, uses; /* its own, as stored */
    bool has_twins;
    /* These two are for an entry that is known by name (see query/names/internal.h). */
    uint32_t classes;
    const StoredFile *tag_file;

    bool knows_meanings, knows_spellings, knows_home, knows_home_file, knows_verdict;
    bool knows_definitions;
    EntryList meanings, spellings;
    Position home;
    const StoredFile *home_file;
    Basis home_basis;
    size_t usual_definitions;
    Verdict verdict;
    bool knows_unseen_object, knows_positions;
    Doubt positions;     /* of a struct or an enum: see unused/positions.c */
    Doubt unseen_object; /* of a class: see unused/operators.c */
};

/* Every Symbol in an answer is part of an entry. */
static inline SymbolEntry *entry_of(const Symbol *symbol)
{
    return (SymbolEntry *)symbol;
}

/* NULL for 0, and for an id that the index lacks. */
SymbolEntry *entry_find(Query *query, SymbolId id);
SymbolEntry *entry_adopt(Query *query, const StoredSymbol *stored);
/* Ends the life of every entry. entries_trim does so only if there are many. */
void entries_forget(Query *query);
void entries_trim(Query *query);

/* The symbols that users see for an occurrence of `id`: itself, or what it stands for. */
EntryList meanings_of(Query *query, SymbolId id);
/* The symbols whose occurrences count for `entry`: itself first, and then its open twins. */
EntryList entry_spellings(Query *query, SymbolEntry *entry);
/* A role class, from here on, is ROLE_DEFINITION, ROLE_DECLARATION or ROLE_USE. */
uint32_t entry_own_count(const SymbolEntry *entry, uint32_t role_class);
/* Whether any of its spellings has such an occurrence. */
bool entry_has(Query *query, SymbolEntry *entry, uint32_t role_class);

typedef enum { FORWARD, BACKWARD } Direction; /* of a relation: FORWARD is from `from` to `to` */

size_t count_related(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction);

/* Appends the symbols one step away, each once. */
void add_related(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction,
                 Entries *out);
/* The same for any number of steps. `entry` itself is left out. */
void add_reachable(Query *query, SymbolEntry *entry, RelationKind kind, Direction direction,
                   Entries *out);

/* Sorts by qualified name and id, and drops repeats. */
void entries_sort(Entries *entries);
bool entries_hold(const Entries *sorted, const SymbolEntry *entry);
/* The same symbols in the same order, where answers live. */
SymbolList entries_to_list(Query *query, const Entries *entries);
/* The same after entries_sort. It releases `entries`. */
SymbolList entries_finish(Query *query, Entries *entries);

/* ---- hits.c: the occurrences of symbols ---- */

typedef struct {
    SymbolEntry *entry;
    uint32_t role_class;
    Reach reach;
    bool is_bare_name; /* see SymbolList */
} Wanted;

/* All zeroes lets every hit through. */
typedef struct {
    uint32_t roles; /* only hits that have one of them count; 0 for all */
    FileFilter files;
    const StoredFile *seen_from; /* or NULL. Only files that it includes count, if there are any. */
    Map *elsewhere;     /* or NULL. It gets the id of each file that has hits out of reach. */
    size_t *file_count; /* or NULL. It grows by one for each file that has hits within reach. */
} HitFilter;

/* Appends one page of the wanted occurrences, in order, and gives the total. After a failure, the
 * page may lack hits that the total counts. */
size_t hits_filter(Query *query, const Wanted *wanted, size_t count, HitFilter filter,
                   Paging paging, Hits *hits);
/* All those of one symbol. */
size_t hits_all(Query *query, Wanted wanted, Hits *hits);
/* Only their total, for which few files need reading. */
size_t hits_total(Query *query, Wanted wanted, HitFilter filter);
/* Appends a place, without chunks, for each file that uses the symbol, in path order. Its counts
 * are of the uses under all spellings. */
void hits_count_by_file(Query *query, SymbolEntry *entry, SymbolPlaces *places);
size_t hits_count(Query *query, SymbolEntry *entry, uint32_t role_class);
/* By path, offset and symbol. */
int hit_compare_places(const Hit *left, const Hit *right);
/* The same. Of the hits of one symbol and place, the nearest and plainest comes first. */
int hit_compare(const void *left_item, const void *right_item);
/* Sorts them, and leaves one hit for each symbol and place. */
void hits_merge(Hits *hits);

/* Its file is NULL if there is none. */
Hit hits_first(Query *query, SymbolEntry *entry, uint32_t role_class);

/* ---- home.c: where a symbol is listed ---- */

/* How many definitions REACH_USUAL gives. Above 1 it may be too low. */
size_t entry_definitions(Query *query, SymbolEntry *entry);
/* At its definitions within that reach, else at its declarations. */
uint32_t entry_home_class(Query *query, SymbolEntry *entry, Reach reach);
/* The first definition, else the first declaration, else no place. It sets `home_basis`. */
Position entry_home(Query *query, SymbolEntry *entry);
/* The first file of the tree that the compiler saw define it, else declare it, else NULL. */
const StoredFile *entry_home_file(Query *query, SymbolEntry *entry);
/* Its first definition as a Kconfig option. The file is NULL if it has none. */
Hit entry_option(Query *query, SymbolEntry *entry);
/* Spares entry_home its search, if the occurrence is its symbol's only definition. */
void entry_note_definition(Query *query, const StoredFile *file, const Occurrence *occurrence);

static inline bool paging_holds(Paging paging, size_t index)
{
    return index >= paging.offset && (!paging.limit || index - paging.offset < paging.limit);
}

/* Whether it holds any index from `first` up to `end`. */
static inline bool paging_touches(Paging paging, size_t first, size_t end)
{
    first = MAX(first, paging.offset);
    return first < end && paging_holds(paging, first);
}

/* ---- browse/regions.c ---- */

/* Replaces `branches` with those of an ATTACHMENT_BRANCHES. */
void branches_load(Query *query, const StoredAttachment *attachment, SpanRows *branches);

/* ---- symbols/symbol.c ---- */

/* Whether `name` is the symbol's, qualified not at all, in part or in whole. */
bool symbol_is_called(const Symbol *symbol, const char *name);
/* In decimal, as an answer; NULL if it has none. */
const char *detail_value(Query *query, const Detail *detail);
/* Where the definition at a hit starts and ends, also one that is known by name. */
bool find_extent(Query *query, const Hit *hit, Detail *extent);
/* Only what the first definition tells: no place, counts or verdict. */
SymbolSummary summary_of_definition(Query *query, SymbolEntry *entry);

/* ---- symbols/members.c ---- */

/* A member, at its first declaration in its class or enumeration. */
typedef struct {
    Hit hit;
    Detail detail;   /* its signature is an answer */
    uint32_t anchor; /* where it stands in the owner's file: its start, or that of an #include */
} Declared;

typedef struct {
    VECTOR(Declared) members; /* in the order of the source */
    /* The bit-fields without names, in the same order. Their hits have no entry. */
    struct {
        const Declared *items;
        size_t count;
    } unnamed_bits;
    bool has_size;
    uint64_t size_bits;
    bool varies;      /* two configurations disagree on a size or an offset */
    bool embeds_type; /* it has a member that is only a type's name, as in `struct base;` */
} Body;

/* The caller releases the members. */
Body body_read(Query *query, SymbolEntry *owner);
/* The class, struct, union or enum that a typedef stands for. For any other symbol, and if that
 * type is unknown or could be one of several, it is `entry` itself. */
SymbolEntry *type_behind(Query *query, SymbolEntry *entry);
PlacedBases bases_read(Query *query, SymbolEntry *owner);
const char *declared_signature(Query *query, const Declared *declared);

/* ---- symbols/uses.c ---- */

bool file_passes(const StoredFile *file, FileFilter filter);
/* All uses for 0. SIZE_MAX for what the store does not count, such as two roles. */
size_t uses_in_role(const PlaceCounts *counts, uint32_t role);

/* ---- question.c ---- */

/* Appends the symbols whose occurrences answer a question: the related ones, or `entry` itself. */
void add_answering(Query *query, SymbolEntry *entry, QuestionKind kind, Entries *out);

/* ---- results.c ---- */

/* `page` is the part of `total` hits that `paging` chose. The items may be amended. A hit
 * without an entry gives a result without a symbol. */
Result *results_fill(Query *query, const Hits *page, size_t total, Paging paging, Results *results);

/* ---- calls/calls.c ---- */

/* Appends all the hits of ASK_CALLERS or ASK_CALLEES, in the order of the answer. */
void calls_find(Query *query, const Question *question, Hits *hits, Map *elsewhere);

/* ---- token.c: which symbols a token names ---- */

/* Appends a hit, without a file, for each symbol that the byte at `offset` names. `occurrences`
 * has all that cover it, and may have others. */
void token_hits(Query *query, const Occurrence *occurrences, size_t count, uint32_t offset,
                Hits *hits);

/* ---- symbols/signature.c and symbols/doc_comment.c: both give answers ---- */

/* `detail` is of an occurrence of `name_length` bytes. */
const char *declaration_signature(Query *query, const StoredFile *file, const Detail *detail,
                                  uint32_t name_length, SymbolKind kind);
/* For the b of `int *a, b;` this is where `*a,` stands in `text`, which begins at the declaration's
 * start. It is empty for a first or only name. */
Span declarators_before(Query *query, const StoredFile *file, const Detail *detail, Slice text);
const char *declaration_doc_comment(Query *query, const StoredFile *file, const Detail *detail);

/* ---- unused/pasted.c ---- */

/* A call that no build has expanded, and that would paste the name of a symbol that is defined in
 * `home`. Only files of that `origin` count. */
Doubt find_pasted_name(Query *query, const Symbol *symbol, const StoredFile *home, Origin origin);
void pasting_forget(Query *query);

/* ---- unused/verdict.c ---- */

Verdict entry_verdict(Query *query, SymbolEntry *entry);
/* The same for a symbol whose places with a definition are at hand. */
Verdict verdict_among(Query *query, const StoredSymbol *stored, const SymbolPlaces *definitions);
/* What it would be without uses, for a definition in `home`. Only words in files of that `origin`
 * raise doubts. */
Verdict verdict_without_uses(Query *query, SymbolEntry *entry, const StoredFile *home,
                             Origin origin);
/* False also if it has none. */
bool has_only_generated_uses(Query *query, SymbolEntry *entry);
/* A word in unbuilt code takes a scan of its file to find, so a verdict leaves its line 0. */
Doubt doubt_with_line(Query *query, const Symbol *symbol, Doubt doubt);
DoubtKind doubt_of_mention(MentionReason reason);
/* Whether query_unused lists symbols of its sort. */
bool is_worth_listing(const Symbol *symbol);

/* ---- unused/tally.c: how much unreferenced code each file has ---- */

/* Counts, unless this Query has, or leaves that to its commons. NULL after a failure. */
const Tallies *tallies_take(Query *query, TallyKind kind);
UnusedCounts tallies_of_file(const Tallies *tallies, const StoredFile *file, uint32_t kinds);
bool tallies_count_symbol(const Tallies *tallies, SymbolId id);
/* As opposed to doubtful. Only TALLY_UNUSED has one verdict for all definitions of a symbol. */
bool tallies_call_unreferenced(const Tallies *tallies, SymbolId id);
void tallies_forget(Query *query);

#endif
