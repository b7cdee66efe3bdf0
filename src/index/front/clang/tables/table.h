/* Decodes a static initialiser. libclang shows it as it was written, so the language's rules are
 * applied here, and give a tree of values that is then cut into rows and columns:
 *
 *     shape.c  types, as trees of members
 *     value.c  an expression's value, converted to its member's type
 *     text.c   where a value is written, and a row's label
 *     tree.c   the tree
 *     fill.c   designators, omitted braces and constructors' arguments
 *     cells.c  columns, and a row's cells
 *     table.c  tables, blocks of rows, and attachments
 *
 * Where it is not certain which member a value belongs to, the variable gets no table. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_TABLES_TABLE_H
#define REFSCOPE_INDEX_FRONT_CLANG_TABLES_TABLE_H

#include "facts/table.h"
#include "index/front/clang/walk/extractor.h"

typedef enum {
    SHAPE_INTEGER,
    SHAPE_OTHER, /* any other scalar */
    SHAPE_CLASS, /* one that is no aggregate */
    SHAPE_STRUCT,
    SHAPE_UNION,
    SHAPE_ARRAY,
} ShapeKind;

typedef struct {
    uint32_t bits; /* 0 if its values are not known */
    bool is_signed, is_bool;
    bool is_real; /* it is no integer but of floating point, and `bits` is 0 */
} IntegerType;

typedef struct {
    uint32_t flags; /* CELL_HAS_VALUE, CELL_NEGATIVE and CELL_IS_REAL */
    uint64_t bits;
} Number;

/* A member, an array's element, a parameter or a variable. */
typedef struct {
    const struct Shape *shape;
    const char *name; /* "" for a base and for an unnamed member */
    SymbolId symbol;
    const void *declaration;
    IntegerType integer;
    bool has_default;
    Number fallback; /* the default's value */
} Slot;

typedef struct Shape {
    ShapeKind kind;
    CXType type;
    const Slot *slots; /* an array has one */
    uint64_t count;    /* of members or elements; UINT64_MAX for an array without a bound */
    uint64_t columns;  /* when flattened, with an empty member as one; it saturates */
    bool has_defaults; /* among its own members */
    Cursors constructors;
    bool knows_constructors;
} Shape;

typedef struct {
    uint32_t file, start, end;
} CellText;

typedef struct Value {
    uint64_t index;       /* in its parent */
    const Slot *slot;     /* what it is the value of */
    struct Value *next;   /* its parent's children are a list, newest first */
    struct Value *last;   /* of its children */
    uint32_t lookup;      /* not 0 once its children are out of order, and so in the map */
    CellText text, whole; /* `whole` takes in designators and calls of macros */
    Number number;
    bool is_expression; /* `text` gives all of it, short of its children */
    uint32_t symbol_count;
    const SymbolId *symbols;
    const char *shown, *designator; /* or NULL */
} Value;
typedef VECTOR(const Value *) Values;

typedef struct {
    Extractor *extractor;
    Arena arena;
    Map shape_by_type;
    VECTOR(Shape *) shapes;
    Map child_by_index;
    VECTOR(Value *) children;
    uint32_t lookups;
    Cursors stack;      /* scratch room for operands */
    size_t repeats;     /* values that ranges of indexes have added */
    unsigned repeating; /* how many ranges around the current value are past their first index */
    Map call_ends;      /* by place: of long calls of macros, since one may make every row */
    bool failed;

    CellText known; /* the file that the last plain location lay in, as raw locations */
} Decoder;

static inline const char *path_of(const Decoder *decoder, uint32_t file)
{
    return trace_index_path(&decoder->extractor->record->trace, file);
}

/* shape.c */
Slot slot_of_type(Decoder *decoder, CXType type);
/* The parameters of the constructor that takes `count` values, of which there are then at least as
 * many. `constructor` is the null cursor if libclang does not say which is called. NULL if several
 * would fit. */
const Slot *parameter_slots(Decoder *decoder, const Shape *class, CXCursor constructor,
                            size_t count);

static inline bool shape_is_aggregate(const Shape *shape)
{
    return shape->kind >= SHAPE_STRUCT;
}

static inline const Slot *slot_in(const Shape *shape, uint64_t index)
{
    return &shape->slots[shape->kind == SHAPE_ARRAY ? 0 : index];
}

/* tree.c. Both add the child if it is new. A constructor's argument needs its `slot`. */
Value *member_of(Decoder *decoder, Value *parent, uint64_t index);
Value *child_of(Decoder *decoder, Value *parent, uint64_t index, const Slot *slot);
/* In order of index. The caller releases them. */
Values children_in(const Value *value);

/* value.c */
IntegerType integer_type(CXType type);
Number number_of(CXCursor expression, IntegerType type);
/* Appends the children that are expressions or designators. */
void add_operands(CXCursor cursor, Cursors *operands);
/* What parentheses or an implicit conversion hold; the null cursor for anything else. */
CXCursor wrapped_by(CXCursor cursor);
CXCursor unwrapped(CXCursor cursor);

/* text.c */
/* The text that gives an expression, with the whole calls of the macros at its ends. */
CellText stretch_of(Decoder *decoder, CXCursor cursor, bool *is_expanded);
/* For an expression that came out of macros. `is_shared` says that their call made more than it. */
void describe_expanded(Decoder *decoder, Value *value, CXCursor cursor, bool is_shared);
const char *designator_text(Decoder *decoder, CXCursor index, uint64_t number);
/* Sets the label, and moves the row's end past its trailing comment. */
void label_row(Decoder *decoder, const Value *value, CodedRow *row);

/* The columns of a table, and the cells of its current row. */
typedef struct {
    Decoder *decoder;
    const Slot *slot; /* of a row */
    VECTOR(CodedColumn) columns;
    Map column_by_name;
    uint32_t file;                  /* of the row */
    VECTOR(CodedCell) cells, items; /* of the row, and of its current cell */
    size_t item_count;              /* in all of the row's cells */
} Grid;

/* cells.c. Rows that call constructors add their columns as they are taken. */
Grid grid_start(Decoder *decoder, const Slot *slot);
void grid_take_row(Grid *grid, const Value *row);
void grid_release(Grid *grid);

/* fill.c. False if the initialiser is not one that makes a table. */
bool fill_variable(Decoder *decoder, Value *variable, CXCursor initializer);

#endif
