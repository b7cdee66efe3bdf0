/* The SCIP export. It reads the index twice, since SCIP treats a symbol by where else it stands:
 *
 *     survey.c       the first reading: which documents have each symbol
 *     export.c       the second, which hands on each document's names; and the output file
 *     document.c     from those names to a document's message
 *     information.c  what is said about a symbol
 *     spelling.c     a symbol's name, by SCIP's grammar
 *
 * A failure to read the index stays with the query, which export.c checks at the end. */
#ifndef REFSCOPE_FACES_EXPORT_SCIP_SCIP_H
#define REFSCOPE_FACES_EXPORT_SCIP_SCIP_H

#include "base/arena.h"
#include "base/map.h"
#include "query/core/dump.h"
#include "query/core/results.h"
#include "scip.pb-c.h"

enum { SCIP_UTF8 = 1 };

/* What the export knows of one symbol. A document is known by the hash of its path. */
typedef struct {
    uint64_t first; /* the first document that has it; 0 if none does */
    uint64_t home;  /* the first that defines it, else that declares it; 0 if it is external */
    uint64_t described_in; /* the last that it was described for */
    bool is_defined;
    bool is_shared; /* by several documents */
    char *spelling; /* NULL until it is needed */
} ScipSymbol;

/* A place where the document in the making names a symbol. */
typedef struct {
    uint32_t line, column, length;
    uint32_t roles;
    SymbolId symbol;
    bool is_macro;
} ScipName;

typedef VECTOR(Scip__SymbolInformation *) ScipInformations;

/* All zeroes but the query, which has begun, is a new one. */
typedef struct {
    Query *query;
    Arena symbol_memory;
    VECTOR(ScipSymbol *) symbols;
    Map symbol_of_key;

    /* Of the document in the making. */
    Arena arena;
    const char *path;
    uint64_t document;
    VECTOR(ScipName) names;
    ScipInformations described, external;
    Hashes related; /* the ids that its symbols' relationships lead to */
} Scip;

static inline bool scip_is_namespace(const Symbol *symbol)
{
    return symbol->kind == KIND_NAMESPACE && !(symbol->flags & SYMBOL_LOCAL);
}

/* survey.c */
/* Whether the fact may become an occurrence of a document. */
bool scip_takes(const Scip *scip, const char *path, const Fact *fact);
bool scip_survey(Scip *scip, Error *error);
/* It lasts until scip_forget_symbols. */
ScipSymbol *scip_symbol(Scip *scip, const Symbol *symbol);
void scip_forget_symbols(Scip *scip);
/* Whether SCIP may call it `local`, which means that only one document knows it. */
bool scip_is_local(Scip *scip, const Symbol *symbol);

/* document.c. The message lasts until scip_end_document. It is NULL for no occurrence. */
Scip__Document *scip_make_document(Scip *scip);
void scip_end_document(Scip *scip);

/* information.c. Adds it to the document's symbols or to the external ones, unless it is there. */
void scip_describe(Scip *scip, const Symbol *symbol);

/* spelling.c. Both give valid UTF-8. The first lasts as long as the ScipSymbol. */
char *scip_spell(Scip *scip, const Symbol *symbol);
char *scip_text(Arena *arena, Slice bytes);

#endif
