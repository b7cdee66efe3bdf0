/* A trace is what the preprocessor did, in order: each definition, each use of a macro and each
 * #include. That is enough to replay a unit's includes over a prelude, and to see whether any
 * text would have read differently.
 *
 * It divides the text in three ways:
 *
 *     #ifndef LIST_H        a region begins
 *     #define LIST_H
 *     struct list;          one part
 *     #include "node.h"     another region, with parts of its own
 *     void clear(void);     another part
 *     #endif
 *
 * A *region* is text that is read at most once: a file with #pragma once, or what stands between
 * `#ifndef G` and its #endif if it defines G. That covers include guards and default values of
 * macros alike.
 *
 * A *piece* is one occasion on which a region was read. An unguarded file is just more text of
 * its includer, except that an unguarded header with code gives a piece each time that it is
 * included outside any region.
 *
 * A *part* is a stretch of a piece's or a main file's own text between two regions, or a
 * template instantiation. Each fact of a prelude belongs to a part, and counts only if some unit
 * reads that part.
 *
 * Rows refer to each other by index, with NONE for none. A field that is called a name is an
 * index into `names`. Tables grow only at their ends, so each layer of a prelude saves just the
 * rows that it added (trace_mark before its parse, trace_encode after), and trace_decode on each
 * layer in order rebuilds the whole. The planner tries a header with trace_mark, and takes it
 * back with trace_rewind. */
#ifndef REFSCOPE_INDEX_PREPROC_TRACE_H
#define REFSCOPE_INDEX_PREPROC_TRACE_H

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "facts/model.h"
#include "facts/tree.h"

enum { DEEPEST_INCLUDE = 200 }; /* the compiler's own limit */

/* Any interned string: an identifier, a path, a header's spelling. */
typedef struct {
    uint64_t hash;
    uint32_t text, length; /* in `strings` */
} TracedName;

typedef struct {
    uint32_t path, index_path; /* names */
    uint64_t hash;             /* of the text; 0 until it is read */
    FileStamp stamp;
    bool in_tree;
} TraceFile;

typedef enum { ORIGIN_BUILT_IN, ORIGIN_SYSTEM, ORIGIN_COMMAND, ORIGIN_TREE } MacroOrigin;

typedef struct {
    uint32_t name;
    uint32_t file, offset; /* of the name; the file is NONE for built-in and command-line macros */
    uint32_t text, length; /* in `strings`, from the name to the end of the body */
    MacroOrigin origin;
    bool takes_arguments;
    bool is_constant; /* its body is arithmetic on numbers, without a name or a comma */
    /* Its body has only strings, names, and once its only parameter if it has one. */
    bool may_be_text;
    bool is_denial; /* as `#define __has_feature(x) 0` is, for a test that the compiler lacks */
    SymbolId id;
    uint64_t meaning;   /* equal for two macros if using either gives the same facts */
    uint64_t attribute; /* if its body is one attribute without arguments: a hash of that; else 0 */
} Macro;

/* A *context* says which braces stand around an #include: none, those of extern "C" or of extern
 * "C++", or others, such as a namespace's. The last is CONTEXT_BRACES plus the index of the
 * RegionEntry, so that no two such places are equal. */
enum { CONTEXT_NONE, CONTEXT_EXTERN_C, CONTEXT_EXTERN_CXX, CONTEXT_BRACES };

/* The context of a piece, from that of the piece that asks for it and that of the entry. */
static inline uint32_t trace_inner_context(uint32_t outer, uint32_t entry)
{
    return entry == CONTEXT_NONE || (outer >= CONTEXT_BRACES && entry < CONTEXT_BRACES) ? outer
                                                                                        : entry;
}

/* One occasion on which a region was read. */
typedef struct {
    uint32_t file;
    uint32_t offset;     /* of the guard's name in its test; NONE for #pragma once */
    uint32_t guard;      /* a name, or NONE */
    uint32_t first, end; /* its events, with those of the pieces read within it */
    uint32_t context;
    uint32_t tokens; /* in its own text */

    uint32_t script;    /* of a scan that keeps them: see script.h */
    uint32_t code_at;   /* how many pieces had begun when its first token came; 0 if it has none */
    bool is_whole_file; /* so an #include of the file is the same as entering the region */
    bool is_unguarded;  /* a plain parse reads it at each #include */
    bool is_imported;   /* by #import, so the compiler skips it from then on */
} Piece;

/* A place that asks for a region: an #include of its file, or the test of its guard. */
typedef struct {
    uint32_t piece;
    uint32_t context; /* of braces opened within the asking piece, else CONTEXT_NONE */
    bool read_here;   /* else it had been read before, and was skipped */
} RegionEntry;

/* An #include or a __has_include. */
typedef struct {
    uint32_t spelling; /* a name, without its quotes */
    uint32_t folder;   /* a name: where "x" looks first; NONE for <x> */
    uint32_t after;    /* a name: the search folder that #include_next goes on from, or NONE */
    uint32_t includer, found; /* files, or NONE */
    uint32_t opened;          /* a name: the path that was found, links and all; or NONE */
    bool only_asks;
    uint32_t offset; /* of its #, if there is a guide; NONE for a forced include */
} Lookup;

/* The definition that a site stands in. It is a Symbol with names for its strings, and its id is
 * 0 if there is none. */
typedef struct {
    SymbolId id;
    SymbolKind kind;
    uint32_t flags, name, qualified;
} Container;

/* How much of a macro a use depends on. The less it does, the more units can share the text. Each
 * kind before USE_BARE comes with a site, by which the replay says which macro is used. */
typedef enum {
    /* The word only goes into assembler text, as N does in `asm(STRINGIFY(N))`, so it gives the
     * same facts whether it is a constant or no macro. */
    USE_QUOTED,
    /* Another macro's body uses a macro that is only an attribute, such as `#define __cold
     * __attribute__((cold))`. Any macro with the same attribute will do. */
    USE_ATTRIBUTE,
    /* The next two are for names that vary from unit to unit: see vary.c. */
    USE_DEFINED, /* any macro will do, as for `#ifdef NAME` */
    USE_TEXT,    /* any macro that only gives strings will do, as for `puts(NAME ": done")` */
    USE_BARE,    /* no parenthesis follows, so a macro with parameters is as good as none */
    USE_FULL,    /* any other expansion or test */
    USE_GUARD,   /* the test of a region that this parse never read */
} UseKind;

/* A *site* is a macro's name in a file, as in `#undef X`. Which macro it names may differ from
 * one unit to the next, so the replay decides that. */
typedef struct {
    uint32_t name, file, offset;
    uint32_t owner;      /* the macro whose body it stands in, or NONE */
    UseKind use;         /* USE_FULL for an #undef and for a guard */
    uint32_t part;       /* pp_add_site fills it in */
    Container container; /* of any other without an owner; the walk fills it in */
} TraceSite;

typedef struct {
    uint32_t piece; /* NONE in a main file, and for an instantiation */
    uint32_t home;  /* the guarded or main file that it belongs to; NONE for an instantiation */
    uint32_t time;  /* the event at which its tokens begin */
} Part;

/* A branch of a conditional in the tree that was read. What two branches define under one name are
 * two things, and this tells them apart in a way that survives edits. */
typedef struct {
    uint32_t file, start, end;
    uint64_t condition; /* a hash of the directives that lead into it, the enclosing ones too */
} Branch;

/* The branches that a file took outside any guard, on one occasion when it was included. */
typedef struct {
    uint32_t file;
    /* The #include; NONE for a piece of an unguarded header, which each unit asks for itself. */
    uint32_t lookup;
    uint32_t first, count; /* in `taken` */
} TracedVisit;

/* The next three are for *open* calls: macro calls with a name whose macro each replay decides.
 * See calls.c. */
typedef struct {
    uint32_t name, macro; /* the one that it had, or NONE */
    UseKind use;
} OpenName;

typedef struct {
    uint32_t file, offset, length;
    uint32_t bindings, bindings_length; /* in `strings`: all but those of its open names */
    uint32_t previous;                  /* in its group, or NONE */
} TracedCall;

typedef struct {
    uint32_t first_name, name_count; /* in `open_names` */
    uint32_t last_call;
    uint32_t text_part;
    uint32_t shared_part; /* which has its facts as a prelude saw them, or NONE */
    uint32_t counts;      /* how many values of __COUNTER__ its one call takes, if they matter */
} CallGroup;

typedef enum {
    EVENT_PART,   /* part `subject` begins, or goes on */
    EVENT_DEFINE, /* name `subject` becomes macro `macro`, or with NONE undefined */
    EVENT_ASSUME, /* the same by a flag of the unit's that the prelude has applied already */
    EVENT_USE,    /* text depends on name `subject` being macro `macro`, or with NONE no macro */
    EVENT_NAME,   /* site `subject` names whatever macro is defined */
    /* __COUNTER__ is expanded, as `subject`. With USE_FULL instead, a fact may depend on its having
     * come to `subject` by now. */
    EVENT_COUNT,
    EVENT_LOOKUP, /* lookup `subject` */
    EVENT_ENTER,  /* entry `subject`; the piece's events follow if it was read here */
    EVENT_CALLS,  /* the first call of group `subject` has ended */
    EVENT_VISIT,  /* visit `subject` ends */
} EventKind;

typedef struct {
    uint32_t subject, macro;
    uint8_t kind;
    uint8_t use;  /* a UseKind */
    bool in_tree; /* whether the text that caused it lies in the tree */
} Event;

/* A name and the macro that it had. */
typedef struct {
    uint32_t name, macro;
} Definition;

/* All zeroes is an empty trace. */
typedef struct {
    VECTOR(char) strings; /* each name and macro with a NUL after it */
    VECTOR(TracedName) names;
    VECTOR(TraceFile) files;
    VECTOR(Macro) macros;
    VECTOR(Piece) pieces;
    VECTOR(RegionEntry) entries;
    VECTOR(Lookup) lookups;
    VECTOR(TraceSite) sites;
    VECTOR(Part) parts;
    VECTOR(Branch) branches;
    VECTOR(TracedVisit) visits;
    SpanRows taken;
    VECTOR(OpenName) open_names;
    VECTOR(TracedCall) open_calls;
    VECTOR(CallGroup) call_groups;
    VECTOR(Event) events;

    /* Derived from the tables. */
    Numbers defined;             /* by name: its macro after the last event, or NONE */
    VECTOR(Definition) replaced; /* by trace_define, for trace_rewind */
    uint32_t counter;            /* the next value of __COUNTER__ */
    Map name_by_hash, file_by_path, readings;
} Trace;

/* The length of each table at some moment. */
typedef struct {
    size_t strings, names, files, macros, pieces, entries, lookups, sites, parts, branches, events;
    size_t visits, taken, open_names, open_calls, call_groups;
    size_t replaced;
} TraceMark;

void trace_release(Trace *trace);
TraceMark trace_mark(const Trace *trace);

/* The index of a string, which is added if it is new. */
uint32_t trace_name(Trace *trace, Slice text);
/* The text lasts until the next name or macro is added. */
const char *trace_name_text(const Trace *trace, uint32_t name);

/* The file at `path`, whose links need not be resolved. */
uint32_t trace_file(Trace *trace, const Tree *tree, const char *path);
const char *trace_index_path(const Trace *trace, uint32_t file);

/* Absolute, with links resolved. */
static inline const char *trace_disk_path(const Trace *trace, uint32_t file)
{
    return trace_name_text(trace, trace->files.items[file].path);
}

/* The hash of the index path, which is the same in every process and every checkout. */
static inline uint64_t trace_path_hash(const Trace *trace, uint32_t file)
{
    return trace->names.items[trace->files.items[file].index_path].hash;
}

/* The macro as a use of this kind sees it. For NONE, and for a macro that the use would not
 * expand, it gives a stand-in whose `file` is NONE and whose `meaning` is 0. */
const Macro *trace_seen_macro(const Trace *trace, uint32_t macro, UseKind use);
uint64_t trace_seen_meaning(const Trace *trace, uint32_t macro, UseKind use);
static inline bool trace_use_may_vary(const Event *use)
{
    return use->use == USE_DEFINED || use->use == USE_TEXT;
}

/* Whether the text of a use reads the same with this macro as with none, or with another such. */
bool trace_use_ignores(const Event *use, const Macro *macro);
/* Whether a use would give other facts with one macro than with the other. */
bool trace_use_differs(const Trace *trace, const Event *use, uint32_t other_macro);

/* Whether the text is one of the names. */
static inline bool trace_has_name(const Trace *trace, Slice text)
{
    return map_has(&trace->name_by_hash, hash_slice(text));
}

/* Keys for trace_reading: a region by its place, by the file that it fills, or by its guard. */
uint64_t trace_region_key(uint32_t file, uint32_t offset);
uint64_t trace_whole_file_key(uint32_t file);
uint64_t trace_guard_key(uint32_t name);
/* The latest piece that has the key, or NONE. */
uint32_t trace_reading(const Trace *trace, uint64_t key);
uint32_t trace_add_piece(Trace *trace, Piece piece);

/* Changes `defined`. The caller adds the event. */
static inline void trace_define(Trace *trace, uint32_t name, uint32_t macro)
{
    vector_push(&trace->replaced, (Definition){name, trace->defined.items[name]});
    trace->defined.items[name] = macro;
}

/* Forgets the events since `mark` and what they defined. Names, files and macros stay known. */
void trace_rewind(Trace *trace, const TraceMark *mark);

/* `to` must be empty. */
void trace_copy(Trace *to, const Trace *from);

/* What was added since `mark`, as raw structures: for this build on this machine only, and trusted
 * when read, so the caller keeps a checksum. */
void trace_encode(const Trace *trace, const TraceMark *mark, Buffer *out);
void trace_decode(Trace *trace, Reader *reader);

/* The same for any vector of plain structures. */
#define table_bytes(vector)                                                                        \
    ((Slice){(const char *)(vector)->items, (vector)->count * sizeof *(vector)->items})
#define table_encode(vector, from, out)                                                            \
    wire_put_slice(out,                                                                            \
                   slice_range(table_bytes(vector), (from) * sizeof *(vector)->items, SIZE_MAX))
#define table_copy(to, from) table_add(to, table_bytes(from))
#define table_add(vector, bytes)                                                                   \
    (void)((vector)->items = table_append((vector)->items, &(vector)->count, &(vector)->capacity,  \
                                          sizeof *(vector)->items, bytes))
#define table_decode(vector, reader) table_add(vector, wire_slice(reader))
void *table_append(void *items, size_t *count, size_t *capacity, size_t size, Slice bytes);

#endif
