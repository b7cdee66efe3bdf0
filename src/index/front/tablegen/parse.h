/* The reading of one root, shared by its parts:
 *
 *     parse_files.c       includes, directives, warnings, and handing over the facts
 *     parse_statements.c  statements, and recovery from errors
 *     parse_records.c     classes, multiclasses, defs and defms, with their bodies
 *     parse_values.c      types and values
 *     names.c             what is defined, and what a name means here
 *     pasting.c           the names of the records that loops and defms make
 *
 * It is one pass, as in TableGen itself, since a name is defined before it is used. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_PARSE_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_PARSE_H

#include "index/front/tablegen/describe.h"
#include "index/front/tablegen/finder.h"
#include "text/tablegen_lexer.h"

/* An index in Parser.entities, where 0 is nothing. Facts hold these in place of symbols' ids until
 * the root is read, because an id depends on the defining file, which may come after a use. */
typedef uint32_t EntityId;

/* As much of a type as `.field` needs. All zeroes is any other type, or an unknown one. */
typedef struct {
    EntityId record; /* a class or a def */
    uint32_t lists;  /* how many lists are around it */
} ValueType;

typedef enum { PIECE_TEXT, PIECE_OUTER_NAME, PIECE_LOOP, PIECE_UNKNOWN } PieceKind;

/* A part of a pasted name. */
typedef struct {
    PieceKind kind;
    Slice text;
    EntityId loop;
} NamePiece;

/* Some of Parser.pieces. */
typedef struct {
    uint32_t first, count;
} PieceRange;

typedef struct {
    Symbol symbol;
    ValueType type;
    uint32_t first_edge; /* to its parents, and from a multiclass to its defs and defms; or 0 */
    uint32_t visit;      /* the last walk that came by */
    PieceRange pieces;   /* a def's or defm's name, or all the values of a loop's variable */
    uint32_t turn;       /* which of those a loop's variable has while pasting, from 1; or 0 */
    bool is_conditional; /* it stands in an `if` */
    uint32_t file, offset, length; /* of its name in its definition */
    /* Where `class X;` stands, which is a definition unless another follows. */
    bool is_forward;
    uint32_t forward_file, forward_occurrence;
} TablegenEntity;

typedef struct {
    EntityId to;
    uint32_t next;
} TablegenEdge;

typedef enum {
    SPACE_TYPE,
    SPACE_MULTICLASS,
    SPACE_VARIABLE,
    SPACE_MACRO,
    SPACE_FIELD,
    SPACE_ARGUMENT,
} NameSpace;

typedef struct {
    uint64_t name;
    EntityId entity;
    uint32_t shadowed; /* what Parser.local_by_name had before */
} Local;

/* One way in which a record of some name comes about. */
typedef struct {
    EntityId def, defm; /* the outermost defm, or 0 */
    bool is_conditional;
    uint32_t next;   /* or NONE */
    EntityId pasted; /* the record's own entity, once a pasted name has been used; else 0 */
} Maker;

/* A field of a `let ... in`, which each record inside resolves for itself. */
typedef struct {
    Lexeme name;
    uint32_t file;
    EntityId container;
    uint32_t roles;
    bool is_resolved;
} PendingLet;

typedef struct {
    const char *path;
    Buffer text;
    Facts facts;
    Numbers line_starts; /* found for the first warning */
    uint32_t readings;
    uint32_t open_with; /* while it is being read, 1 + the number of macros at its start */
    bool was_skipped;   /* its guard skipped all of its last reading */
    bool has_fault;
} ParsedFile;

/* The work that a short text can ask for without end. */
typedef enum { WORK_PASTING, WORK_FINDING_FIELDS, WORK_COUNT } Work;

/* What outlasts a root. */
typedef struct {
    const DescribeRequest *request;
    Finder finder;
    Map reached, warned; /* hashes of paths, and of places */
    DescribeTotals totals;
} TablegenSurvey;

/* Where the reading of one file stands. */
typedef struct {
    uint32_t file;
    Scanner scanner;
    Lexeme token;
    uint32_t previous_end;
    uint32_t active_start;
    uint32_t open_conditions;
} Cursor;

typedef struct {
    TablegenSurvey *survey;
    const DescribedRoot *root;
    Arena arena;
    VECTOR(ParsedFile) files;
    Map file_by_path;
    Cursor cursor;
    uint32_t depth;
    bool is_lost; /* after a syntax error no token matches, until a statement recovers */
    Map macros;   /* hashes of the names that are defined */

    VECTOR(TablegenEntity) entities;
    VECTOR(TablegenEdge) edges;
    Map named, field_names, ordinals, key_counts, noted_lets;
    VECTOR(Local) locals;
    Map local_by_name; /* 1 + the index of the innermost */
    VECTOR(PendingLet) lets;
    EntityId container, multiclass, record;
    uint32_t record_floor; /* the locals from here on hide the record's fields */
    uint32_t blocks, conditions;
    uint32_t walks;
    Numbers walk, found;

    VECTOR(NamePiece) pieces;
    VECTOR(Maker) makers;
    Map maker_by_name;

    uint64_t bytes; /* of its files */
    uint64_t steps[WORK_COUNT];
} Parser;

/* The pointer lasts until the next entity is made. */
static inline TablegenEntity *entity_at(const Parser *parser, EntityId id)
{
    return &parser->entities.items[id];
}

/* The pointer lasts until the next include. */
static inline ParsedFile *parser_file(const Parser *parser)
{
    return &parser->files.items[parser->cursor.file];
}

/* ---- parse_files.c ---- */

void parse_root(TablegenSurvey *survey, const DescribedRoot *root);
/* At `include`. The file's content is read by `parse_items`. */
void parse_include(Parser *parser, void (*parse_items)(Parser *));
/* Gives the current token, and moves on. */
Lexeme parser_take(Parser *parser);
/* Warns that something else was expected here, and is lost from then on. */
void parser_fail(Parser *parser, const char *expected);
/* Every recursion passes through here. If it succeeds, the caller lowers `depth` afterwards. */
bool parser_descend(Parser *parser);
/* For a limit that leaves names unlinked. It points at the next token, and parsing goes on. */
void parser_warn(Parser *parser, const char *cause);
/* Counts steps against an allowance that grows with the text. Past it, it warns and gives false. */
bool parser_may_work(Parser *parser, Work work, size_t steps);

static inline bool parser_sees(const Parser *parser, LexemeKind kind)
{
    return !parser->is_lost && parser->cursor.token.kind == kind;
}

/* `text` is a keyword or punctuation. */
static inline bool parser_is_at(const Parser *parser, const char *text)
{
    return !parser->is_lost && slice_is(parser->cursor.token.text, text);
}

bool parser_accept(Parser *parser, const char *text);
bool parser_expect(Parser *parser, const char *text);
bool parser_expect_name(Parser *parser, Lexeme *name);

/* ---- parse_statements.c ---- */

void parse_file_statements(Parser *parser);
/* Statements in braces, in the scope of the caller. */
void parse_braced_statements(Parser *parser);
/* These may stand in a record's body too. False if none begins here. */
bool parse_common_statement(Parser *parser);
/* Skips the rest of a broken statement or item. */
void parser_recover(Parser *parser, uint32_t start);
/* Whether a statement begins here that cannot stand in a record's body. */
bool parser_is_at_outer_statement(const Parser *parser);

/* ---- parse_records.c ---- */

void parse_class(Parser *parser);
void parse_multiclass(Parser *parser);
void parse_def(Parser *parser);
void parse_defm(Parser *parser);
/* What follows `let` or its comma: a field's name, perhaps after `append` or `prepend`. `roles`
 * says what the let does to that field. */
bool parse_let_field(Parser *parser, Lexeme *name, uint32_t *roles);

/* ---- parse_values.c ---- */

ValueType parse_type(Parser *parser);
ValueType parse_value(Parser *parser);
/* One operand of `#`, in which a name that is no local variable or field stands for itself. */
NamePiece parse_piece(Parser *parser);
/* Values and ranges up to and with `closer`. Whether it was just one value. */
bool parse_ranges(Parser *parser, const char *closer);
/* The arguments of a class or multiclass, if there are any. */
void parse_arguments(Parser *parser, EntityId callee);

static inline ValueType type_of_element(ValueType list)
{
    return list.lists ? (ValueType){list.record, list.lists - 1} : (ValueType){0};
}

/* ---- names.c ---- */

/* An entity without a definition, whose id follows from its name alone. */
EntityId names_create(Parser *parser, SymbolKind kind, uint32_t flags, Slice name);
/* Notes the definition of an entity in the current container, which gives it its id. */
void names_define_at(Parser *parser, EntityId id, Lexeme place, uint32_t roles);
EntityId names_define(Parser *parser, SymbolKind kind, uint32_t flags, Lexeme name);
/* Notes that a definition at `offset` reaches from `start` to the token before the current one. */
void names_extent(Parser *parser, EntityId id, uint32_t offset, uint32_t start);
/* `id` may be 0. */
void names_use(Parser *parser, EntityId id, Lexeme place, uint32_t roles);

/* `owner` is 0 for what is global. */
void names_put(Parser *parser, NameSpace space, EntityId owner, Slice name, EntityId id);
EntityId names_get(const Parser *parser, NameSpace space, EntityId owner, Slice name);
/* Uses a global name that should exist. */
EntityId names_refer(Parser *parser, NameSpace space, Lexeme name);

void names_push_local(Parser *parser, Slice name, EntityId id);
EntityId names_define_local(Parser *parser, Lexeme name, ValueType type);
/* Forgets all but the first `count` locals. */
void names_pop_locals(Parser *parser, size_t count);

void names_connect(Parser *parser, EntityId from, EntityId to);
/* Uses each field of that name that `owner` has or inherits, and gives one of them, or 0. */
EntityId names_use_field(Parser *parser, EntityId owner, Lexeme name, uint32_t roles);
/* The same after a dot or `let`, where there should be one. */
EntityId names_refer_to_field(Parser *parser, EntityId owner, Lexeme name, uint32_t roles);
/* Notes the fields that the surrounding lets set in a record, or in all that a defm makes. */
void names_apply_lets(Parser *parser, EntityId owner);
/* Uses the local variable, template argument or field that a name means here, or gives 0. */
EntityId names_use_near(Parser *parser, Lexeme name);
/* The same, and then among global variables and records. */
ValueType names_use_value(Parser *parser, Lexeme name);
/* Whether a name, outside any record's body, means the record of that name. */
bool names_is_record(const Parser *parser, Slice name);

/* ---- pasting.c ---- */

/* Makes known the names of the records that a def or defm outside any multiclass makes. */
void pasting_announce(Parser *parser, EntityId id);
/* The values of a loop that begins at the current token, if they are all written out or
 * are a !range of numbers. */
PieceRange pasting_loop_values(Parser *parser);

#endif
