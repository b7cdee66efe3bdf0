/* Every fact of the index, told without ids or anything else that follows from how it was built. */
#ifndef REFSCOPE_QUERY_CORE_DUMP_H
#define REFSCOPE_QUERY_CORE_DUMP_H

#include "facts/bindings.h"
#include "facts/records.h"
#include "facts/table.h"
#include "query/symbols/symbol.h"

typedef enum {
    FACT_FILE,
    FACT_RELATION,
    FACT_OCCURRENCE,
    FACT_DETAIL, /* a value, a size or an offset */
    FACT_MARK,   /* at a definition: unreferenced, or in doubt */
    FACT_INCLUDE,
    FACT_INACTIVE,
    FACT_MENTION,
    FACT_TABLE,
    FACT_TAG,
    FACT_WORDS,  /* what the table of words has of a file */
    FACT_LAYOUT, /* of a TableGen class, on the file of its root */
    FACT_MACRO_CALL,
    FACT_BRANCHES, /* those that an #include reads */
} FactKind;

typedef struct {
    const Symbol *symbol;
    Position home; /* its first definition, else declaration; no place if outside the tree */
} FactSymbol;

/* A table's head, or else one block of its rows. */
typedef struct {
    Query *query;
    SymbolId variable;
    const TableHead *head;
    const TableBlock *block;
} FactTable;

/* The variable, or a symbol of a cell. NULL if the index lacks it. */
const Symbol *fact_table_symbol(const FactTable *table, SymbolId id);

/* Each kind fills only the members that name it. */
typedef struct {
    FactKind kind;
    uint32_t line, column; /* 0 for a fact about the whole file or the whole line */
    uint32_t length;       /* FACT_OCCURRENCE, FACT_INCLUDE, FACT_INACTIVE, FACT_FILE, FACT_TAG */
    FactSymbol subject;    /* FACT_OCCURRENCE, FACT_DETAIL, FACT_MARK, FACT_RELATION */

    uint32_t roles;          /* FACT_OCCURRENCE */
    const Symbol *container; /* FACT_OCCURRENCE; it may be NULL */
    RelationKind relation;   /* FACT_RELATION, from `subject` to `object` */
    FactSymbol object;
    Handover handover;
    const Detail *detail; /* FACT_DETAIL */
    DoubtKind doubt;      /* FACT_MENTION; FACT_MARK, where DOUBT_NONE means unreferenced */
    Slice text;  /* FACT_INCLUDE: the path found; FACT_MENTION: the word; FACT_TAG: the name */
    Basis basis; /* FACT_FILE */
    Withheld withheld;         /* the same */
    FactTable table;           /* FACT_TABLE */
    const NameTag *tag;        /* FACT_TAG */
    uint32_t word_count;       /* FACT_WORDS */
    uint64_t word_digest;      /* the same */
    const char *class_name;    /* FACT_LAYOUT */
    const StoredField *layout; /* the same */
    const Bindings *bindings;  /* FACT_MACRO_CALL, which also has a length */
    const SpanRows *branches;  /* FACT_BRANCHES */
} Fact;

/* Facts come in no order and may repeat, but they come in batches that do have one: each batch is
 * of one file, and after all earlier batches by path and line. A fact lasts until `take` returns.
 * `end_batch` gives false to stop, which is no error. */
typedef struct {
    void (*take)(void *context, const char *path, const Fact *fact);
    bool (*end_batch)(void *context);
    void *context;
    /* Only FACT_OCCURRENCE and FACT_TAG, and no homes. The rest takes far longer to work out. */
    bool wants_only_names;
} FactVisitor;

/* `all` adds the files outside the tree. To keep its memory small, it ends the life of the symbols
 * in earlier answers. */
bool query_dump(Query *query, bool all, const FactVisitor *visitor, Error *error);

#endif
