/* TableGen's records: what one of them holds, and which of them fit some conditions. */
#ifndef REFSCOPE_QUERY_ORIGINS_RECORD_H
#define REFSCOPE_QUERY_ORIGINS_RECORD_H

#include "query/origins/bit_range.h"
#include "query/origins/origin.h"

typedef struct {
    const char *type, *name;
    const char *value; /* as TableGen prints it, but `bits` are one number or a list of ranges */
    Position place;    /* where it was set; it may be none */
    bool is_own;       /* set in the root's folder, or from an argument that is given there */
    /* A `bits` field has at most one of these. */
    bool is_constant;   /* bits that are all 0 or 1, so that `value` is their number */
    BitRanges encoding; /* all of it, if only some bits are constant, or if it is `Inst` */
    BitRanges parts;    /* those that are not 0, if it is a constant that packs several fields */
} RecordField;

typedef struct {
    const char *name;
    bool is_direct;
    Position place; /* it may be none */
} RecordClass;

typedef struct {
    Provenance origin;          /* its record's name is NULL if there is no such record */
    const RecordClass *classes; /* each after its own superclasses */
    size_t class_count;
    const RecordField *fields; /* its own first */
    size_t field_count;
} TablegenRecord;

bool query_record(Query *query, uint64_t root, const char *name, TablegenRecord *record,
                  Error *error);
/* The records of that name, one for each root that has one, in order of the roots' paths. */
bool query_records_named(Query *query, const char *name, RecordNames *records, Error *error);
/* Those that the symbols make or were generated from; else that of the row at `place`, which may be
 * none. */
bool query_records_behind(Query *query, SymbolList symbols, Position place, RecordNames *records,
                          Error *error);
/* Those whose root's file passes. */
RecordNames query_records_within(Query *query, RecordNames records, FileFilter roots);
/* Whether the index has any. */
bool query_has_records(Query *query);
/* The name of a record that is close to `typed`, or NULL. */
const char *query_suggest_record(Query *query, const char *typed);

typedef struct {
    const char *const *classes; /* it must derive from all of them */
    size_t class_count;
    /* Each is FIELD=VALUE or FIELD~WORD, and all must hold. `=` compares with a number, a string's
     * content or the printed value. `~` asks for a word of the value, a part of a string, or a
     * field that sets bits of a packed value. The FIELD `NAME` is the record's name. */
    const char *const *conditions;
    size_t condition_count;
    FileFilter roots;
    Paging paging;
} RecordQuestion;

typedef struct {
    /* With only the direct classes, which have no places, and the fields that were asked about. */
    const TablegenRecord *items;
    size_t count;
    size_t total;     /* on all pages */
    const char *note; /* why there is none, or NULL */
} RecordList;

/* In order of root and name. A malformed condition is an error, and so is a field that no record
 * has. */
bool query_records(Query *query, const RecordQuestion *question, RecordList *records, Error *error);

#endif
