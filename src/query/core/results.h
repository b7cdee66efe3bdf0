/* Questions whose answer is a list of places in the source. */
#ifndef REFSCOPE_QUERY_CORE_RESULTS_H
#define REFSCOPE_QUERY_CORE_RESULTS_H

#include "query/symbols/symbol.h"

typedef enum {
    ASK_DEFINITIONS,  /* for a symbol that has none, its declarations */
    ASK_DECLARATIONS, /* that are not definitions */
    ASK_REFERENCES,
    /* Direct relations, each at the related symbol's definitions, else at its declarations. */
    ASK_DERIVED,
    ASK_BASES,
    ASK_OVERRIDES,
    ASK_OVERRIDERS,
    /* Calls, at the call. Those by virtual dispatch or through a pointer are `indirect`. */
    ASK_CALLERS,
    ASK_CALLEES,
    ASK_MEMBERS, /* of a type's first definition, each where that declares it */
} QuestionKind;

typedef enum { ORIGIN_ANY, ORIGIN_WRITTEN, ORIGIN_GENERATED } Origin;

/* For "written" or "generated"; ORIGIN_ANY for any other word, and for NULL. */
Origin origin_of_name(const char *name);

/* Which files count. All zeroes lets every file through. */
typedef struct {
    const char *within; /* see query/core/path_filter.h; or NULL */
    Origin origin;
} FileFilter;

/* Which bases an answer draws on. */
typedef enum {
    REACH_USUAL,      /* definitions of the best basis that has any; else built and guessed */
    REACH_BUILT,      /* built only */
    REACH_EVERYWHERE, /* all three */
    REACH_ELSEWHERE,  /* just what REACH_EVERYWHERE adds to REACH_USUAL */
} Reach;

typedef struct {
    QuestionKind kind;
    Reach reach;
    bool counts_elsewhere; /* which costs a look at the files that have the name */
    SymbolList symbols;
    uint32_t roles;   /* ASK_REFERENCES: only uses with one of these ROLE_ flags; 0 for all */
    FileFilter files; /* ASK_REFERENCES, ASK_CALLERS and ASK_CALLEES */
    Paging paging;
    /* For ASK_CALLERS and ASK_CALLEES. */
    unsigned depth; /* how many calls away; 0 means 1 */
    bool is_direct; /* without indirect calls */
    bool as_tree;   /* each call is followed by those that go on from it */
    bool with_via;
} Question;

typedef enum { HANDED_STORED, HANDED_PASSED, HANDED_RETURNED } HandedHow;

/* One step of a function on its way to an indirect call. */
typedef struct {
    Position place; /* its line is 0 if the index lacks it */
    HandedHow how;
    const Symbol *to;  /* the holder, the callee, or the function that returns it */
    uint32_t argument; /* from 1, if it is passed as one or returned through one; else 0 */
} Handed;

typedef struct {
    const Handed *items;
    size_t count;
} Via;

/* Appends, for example, "passed as argument 2 of request_irq". Without `with_name`, it ends before
 * the name. */
void handed_describe(const Handed *handed, bool with_name, Buffer *out);

typedef struct {
    Position place;
    uint32_t end_column; /* just after the name, and at most just after `text` */
    Slice text;          /* the whole line, without its line end */
    /* What the result is about: the symbol asked for, the related one, or the one called. */
    const Symbol *symbol;
    const Symbol *container; /* the enclosing definition, or NULL */
    uint32_t roles;
    Basis basis;
    bool indirect;
    bool generated;        /* its file is */
    unsigned depth;        /* of a call, from 1; otherwise 0 */
    uint32_t chain;        /* from query_chains, from 1; otherwise 0 */
    bool is_repeat;        /* in a tree of calls: those that go on from it are under another */
    Via via;               /* if it was asked for */
    Doubt doubt;           /* from query_unused */
    bool exported;         /* in the answers of query_unused: see SYMBOL_EXPORTED */
    uint32_t group;        /* from 1, where an answer has its results in groups; otherwise 0 */
    uint32_t include_line; /* from query_included_files; otherwise 0 */
} Result;

/* One page of results. There is one result for each symbol and place. */
typedef struct {
    const Result *items;
    size_t count;
    size_t total;      /* on all pages */
    bool is_uncounted; /* more follow, but `total` does not count them all */
    bool truncated;    /* more follow this page */
    bool is_tree;      /* each goes on from the last one before it that is less deep */
    size_t elsewhere;  /* the files in which REACH_EVERYWHERE would add results */
    size_t files;      /* that have a result, on all pages; 0 for calls and members */
} Results;

/* The results from `first` on that are in its group. */
static inline Results results_group_at(const Results *results, size_t first)
{
    Results group = {.items = first < results->count ? results->items + first : NULL};
    group.is_tree = results->is_tree;
    while (first + group.count < results->count &&
           group.items[group.count].group == group.items->group)
        group.count++;
    return group;
}

/* A longer line is not repeated whole for each of its results. */
enum { REPEATED_LINE_LIMIT = 4096 };

/* The part of a result's text to show, for a face that gives each result a line of its own: all of
 * it, or the name with its surroundings. */
Slice results_shown_text(const Results *results, size_t index);

/* In order of path, line and column. Members come type by type, in the order of the source, and
 * calls depth by depth. */
bool query_ask(Query *query, const Question *question, Results *results, Error *error);

/* The first places that take the address of the symbols. */
bool query_addresses(Query *query, SymbolList symbols, Reach reach, size_t limit, Results *results,
                     Error *error);
/* The same, but none if any call of the symbols is known. */
bool query_addresses_of_uncalled(Query *query, SymbolList symbols, Reach reach, size_t limit,
                                 Results *results, Error *error);

typedef struct {
    const char *path; /* a file or a folder in the index; "" for the whole tree */
    bool doubtful;    /* instead list those that only a doubt keeps from the mark */
    /* Instead list those that have uses, all of them in generated files. With `doubtful`, those of
     * them that written code may need all the same. */
    bool only_generated;
    uint32_t kinds;      /* a bit for each SymbolKind that is listed; 0 for all */
    Origin origin;       /* of the files whose definitions are listed */
    bool needs_no_total; /* so it stops past the page, and judges no more */
    Paging paging;
} UnusedQuestion;

/* The definitions of unreferenced symbols, in order of path, line and column. Parameters, labels,
 * other local symbols and namespaces are left out. */
bool query_unused(Query *query, const UnusedQuestion *question, Results *results, Error *error);

typedef struct {
    size_t unreferenced, doubtful; /* definitions, as query_unused lists them */
} UnusedCounts;

typedef struct {
    const char *name;
    const char *path; /* without a slash at its end */
    bool is_folder;
    bool generated; /* all that is counted stands in generated files */
    UnusedCounts counts;
} UnusedPart;

typedef struct {
    bool found, is_file;
    UnusedCounts counts;
    const UnusedPart *parts; /* its folders and then its files, without those that count nothing */
    size_t part_count;
    UnusedCounts by_kind[KIND_COUNT];
} UnusedFolder;

/* `path` is a folder or a file, and only files of that `origin` count. The first call on an index
 * counts through all of it, or has the commons do so. That also spares query_unused the files that
 * lie off its page. */
bool query_unused_folder(Query *query, const char *path, Origin origin, UnusedFolder *folder,
                         Error *error);

/* The roles that users see, in the order to show them. */
typedef struct {
    uint32_t role;
    const char *name; /* definition, declaration, read, write, call, address, implicit */
} RoleName;

enum { ROLE_NAME_COUNT = 7 };
extern const RoleName role_names[ROLE_NAME_COUNT];

/* The flag for "read", "write", "call" or "address"; 0 for any other word. */
uint32_t role_of_use(const char *name);

#endif
