/* The walk goes through the cursors of a parsed unit and gathers its facts in a Harvest. For
 * each name that it meets, it finds the declaration's Entity, which has the symbol, and emits an
 * occurrence with the roles that the enclosing expressions give it.
 *
 * A caller fills in an Extractor, and calls extractor_run and then extractor_release. The rest
 * of this header is shared by the files at the walk's core:
 *
 *     walk.c          the loop over the cursors, with its stack of frames
 *     declare.c       declarations and their relations
 *     detail.c        their extents, values, sizes and offsets
 *     bases.c         the bases of classes and of their instantiations
 *     refer.c         uses
 *     access.c        what each expression does to its operands: read, write or call
 *     initializer.c   which field a value in braces belongs to
 *     objective_c.c   the declarations and uses that Objective-C adds
 *     emit.c          turns a symbol at a location into occurrences
 *     finish.c        what waits for the end of the walk
 *
 * Each other group of files has a header that lists them:
 *
 *     entity.h        what a declaration is
 *     hidden.h        the uses and declarations for which libclang has no cursor
 *     scopes.h        looks up those by name
 *     handover.h      where the functions go that are stored, passed and returned
 *     needed.h        why a symbol without uses may be needed
 *     sharing.h       fills the record for the sharing check
 *     ../tables       static initialisers as tables
 *
 * Each fact belongs to a *part*: a stretch of one file's text, or one instantiation. See
 * preproc/trace.h. A part *sees* the files that its own file includes. Facts depend only on
 * those, since whatever else the unit has read differs with its prelude. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_EXTRACTOR_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_EXTRACTOR_H

#include "base/chains.h"
#include "index/compdb/unit.h"
#include "index/front/clang/walk/extent.h"
#include "index/front/clang/walk/spelling.h"
#include "index/prelude/check/links.h"
#include "text/words.h"

/* Beside the roles in `access`: they apply to an element or a member, as in `list[i] = 0`. So
 * they count for `list` only if that is no pointer. */
#define ACCESS_THROUGH (1U << 16)

/* A cursor on the way down to the current one. */
typedef struct {
    CXCursor cursor;
    enum CXCursorKind kind; /* what it acts as: see resolve_dependent_operator */
    CXCursor first_child;
    CXCursor called; /* of a call: what libclang says it refers to */
    uint32_t children;
    uint32_t access;    /* the roles of a use that stands here */
    uint32_t operation; /* of a unary or binary operator */
    Entity *container;
    Entity *filled;   /* of an element of a list in braces: its field, or NULL */
    Entity *assigned; /* of a designator or a constructor: the field that it has last named */
    Entity *template; /* the latest among its children that may hide uses: see operators.c */
    FileOffset arguments_end; /* of the outermost such; the file is NONE if a macro hides it */
    size_t levels;            /* how many there were before this cursor */
    uint32_t class_outline, template_outline; /* around it, plus one: see outlines.c */
    bool is_inert; /* calls here instantiate nothing: a template's own text, or sizeof */
    bool is_unevaluated;
    bool is_unresolved; /* a name that depends on a template's arguments */
    bool is_designated;
    bool has_body;
    bool has_template_use;  /* see template_uses.c */
    bool has_template_name; /* among its children so far */
} WalkFrame;

typedef struct {
    Entity *field; /* NULL for a base */
    CXCursor cursor;
    CXType type;
} ClassMember;

typedef struct {
    const ClassMember *members;
    uint32_t count;
    bool is_union, is_aggregate;
} ClassMembers;

/* A struct or an array that a list in braces is filling. */
typedef struct {
    const ClassMembers *members; /* NULL for an array */
    CXType element;
    uint64_t next, count;
} Level;

/* Where the text names a symbol, and what it does to it there. With the symbol, that makes an
 * occurrence. */
typedef struct {
    Location location;
    uint32_t part;
    uint32_t roles;
    Entity *container;
} NameSighting;

/* A call of an instantiation, which may turn out to forward to a constructor. */
typedef struct {
    NameSighting sighting;
    uint64_t caller; /* the forwarding instantiation that makes it, or 0 */
    uint64_t callee;
    uint32_t pack; /* the number of the first argument that its pack takes */
} InstanceCall;

/* The name of an alias's target, which may be defined later. */
typedef struct {
    NameSighting sighting;
    const char *name;
    bool is_found;
} AliasTarget;

/* A declaration of this parse, as scopes.c keeps it. */
typedef struct {
    uint64_t key;
    CXCursor cursor;
    Entity *entity;
    FileOffset place;
    bool is_local; /* the rest is for those */
    FileOffset spelling;
    CXCursor around;
    Range reach; /* in its file; found from `around` when it is first needed */
} ScopeEntry;

/* A template's name with its arguments, as the text has them. */
typedef struct {
    CXCursor template;
    CXType type;
    uint32_t part;
} WrittenInstance;

struct Extractor {
    CXIndex index;
    Locator *locator;
    Preprocessor *pp;
    ParseRecord *record;
    Harvest *harvest;
    Language language;
    bool is_prelude;
    bool is_checked;  /* it is a prelude, or lies on one */
    Extents purviews; /* each module's own text; the condition is a hash of the module's name */

    Arena arena;
    Buffer scratch;
    size_t file_count;    /* when the walk began */
    bool has_constraints; /* it is C++20 or later */
    bool has_objective_c;
    bool is_foreign; /* it is for a platform whose headers are often missing: see dropped.c */
    /* Caches by declaration, for extractor_recall. They lead to `objects`. */
    VECTOR(void *) objects;
    Map entities, callees, members, weights, specials, derivations, choices, class_uses, associated;

    Map variadics;         /* by a function: whether it takes a pack */
    Map holding_classes;   /* by a class: whether it is a container of functions */
    Map counted;           /* see identify_by_place */
    Map spellings;         /* by a type: a hash of how it is printed */
    Map effects;           /* by a class or a function: whether it does something */
    Map seen;              /* what must happen once: needs, edges, definitions visited twice */
    Map emitted;           /* the occurrences in templates, which instantiations do not repeat */
    VECTOR(bool *) sights; /* by file: the files that it includes, directly or not */
    Chains lookups;        /* by file: its #include lines */
    Extents branches;      /* of conditionals */
    Map functions; /* by name: the latest of the record's first `functions_read` overloads */
    size_t functions_read;

    /* For the sharing check. */
    LinkScanner scanner;
    CXPrintingPolicy printing;
    Buffer printed;
    Map given_lists; /* by their types, and by their classes */

    VECTOR(WalkFrame) frames;
    VECTOR(Level) levels;
    const ClassMember *designated; /* by the designator before this one */
    uint32_t part;                 /* of the instantiation being walked, else NONE */
    uint32_t last_part;            /* for what has no place */
    uint64_t forwarder;            /* the instantiation being walked, if it takes a pack */
    VECTOR(InstanceCall) instance_calls;
    VECTOR(AliasTarget) alias_targets;
    Cursors postponed;  /* to be walked at the end: see walk_later */
    Extents containers; /* the definitions that can hold a use */
    Extents namespaces;
    VECTOR(ScopeEntry) scope_entries;
    Chains entries_by_key;
    VECTOR(WrittenInstance) written_instances;

    Map dependent_roles; /* by place: what an expression does to a member that is not known */
    Extents blind;       /* where the walk sees nothing; the entity is the container */
};

/* walk.c. Set the fields down to `purviews`, and zero the rest. */
void extractor_run(Extractor *extractor);
void extractor_release(Extractor *extractor);

/* 0 is the current cursor's frame, 1 its parent's, and so on. */
static inline WalkFrame *extractor_frame(Extractor *extractor, size_t up)
{
    size_t count = extractor->frames.count;
    return &extractor->frames.items[up < count ? count - 1 - up : 0];
}

static inline bool is_instantiating(const Extractor *extractor)
{
    return extractor->part != NONE;
}

/* Whether the sharing check will apply its rules about C++ to this parse. */
static inline bool checks_cxx(const Extractor *extractor)
{
    return extractor->is_checked && extractor->language == LANGUAGE_CXX;
}

static inline bool file_is_in_tree(const Extractor *extractor, uint32_t file)
{
    return file != NONE && extractor->record->trace.files.items[file].in_tree;
}

static inline bool lies_in_tree(const Extractor *extractor, const NameSighting *sighting)
{
    return file_is_in_tree(extractor, sighting->location.site.file);
}

/* False in a library's own text, where no call that libclang hides can reach the tree. */
static inline bool is_of_interest(Extractor *extractor)
{
    const Entity *container = extractor_frame(extractor, 0)->container;
    return is_instantiating(extractor) || !container || container->in_tree;
}

/* emit.c */
uint32_t part_at(Extractor *extractor, const Location *location);
/* These two add its symbol, or its open symbol, to the harvest, and give the id. */
SymbolId harvest_entity(Extractor *extractor, Entity *entity);
SymbolId harvest_open(Extractor *extractor, const Entity *entity);
/* Whether the text of `part` includes `file` by itself, whatever else the unit does. */
bool part_sees(Extractor *extractor, uint32_t part, uint32_t file);

/* Adds an occurrence. False if the token cannot stand for the entity, so that nothing was added. */
bool emit(Extractor *extractor, const NameSighting *sighting, Entity *entity);
/* The same for a symbol that is in the harvest already. */
bool emit_symbol(Extractor *extractor, const NameSighting *sighting, const Symbol *symbol);
void emit_relation(Extractor *extractor, const NameSighting *sighting, RelationKind kind,
                   SymbolId from, SymbolId to);

/* finish.c. `counts` says how many of each file's first occurrences are the preprocessor's. */
void contain_macro_uses(Extractor *extractor, const Numbers *counts);
void drop_unwritten_locals(Extractor *extractor);

/* access.c. Tells a child what its parent does to it. False if it is to be skipped. */
bool enter(Extractor *extractor, const WalkFrame *parent, WalkFrame *child);
void resolve_dependent_operator(WalkFrame *frame);
/* Whether an operator both reads and writes its first operand, as `+=` and `++` do. */
bool changes_operand(Slice sign);

/* declare.c. False if the declaration's children should be skipped. */
bool declare(Extractor *extractor, WalkFrame *frame);
void declare_overrides(Extractor *extractor, CXCursor method, const NameSighting *sighting,
                       Entity *entity);
void begin_container(Extractor *extractor, WalkFrame *frame, const NameSighting *name,
                     Entity *entity);
void flag_entity(Extractor *extractor, Entity *entity, uint32_t flags);

/* detail.c */
void add_detail(Extractor *extractor, CXCursor cursor, const NameSighting *sighting,
                Entity *entity);
/* For a field without a name. If it is a bit-field, this notes the room that it takes. */
void place_unnamed_bits(Extractor *extractor, CXCursor field, const NameSighting *sighting);
/* Whether the offsets in a record would take too long to find. */
bool is_too_heavy(Extractor *extractor, CXCursor record);
/* As the compiler would write it, without a body. The text lives in the harvest. */
const char *printed_declaration(Extractor *extractor, CXCursor cursor);

/* refer.c */
void refer(Extractor *extractor, WalkFrame *frame);
/* A use of what `declaration` declares, with all that follows from it. */
void refer_to(Extractor *extractor, NameSighting sighting, CXCursor declaration);
/* A name that the compiler has not resolved leads only to the overloads that its text includes by
 * itself, as the others vary with the unit. */
bool part_sees_overload(Extractor *extractor, uint32_t part, const Entity *overload);
void refer_to_constructor(Extractor *extractor, NameSighting sighting, CXCursor called);
/* The field that a member of an anonymous union stands for; any other cursor stays. */
CXCursor field_behind(Extractor *extractor, CXCursor cursor);
/* The call whose function the current cursor names; else NULL. */
const WalkFrame *call_around(Extractor *extractor, CXCursor function);
/* With the current cursor's container. */
NameSighting sighting_here(Extractor *extractor, CXSourceLocation location, uint32_t roles);

/* ../tables/table.c. For the definition of a variable. */
void add_tables(Extractor *extractor, CXCursor cursor, const NameSighting *name,
                const Entity *entity);

/* initializer.c */
const ClassMembers *members_of(Extractor *extractor, CXType record);
void initializer_begin(Extractor *extractor, WalkFrame *list);
/* Pairs a child of the list with its member, and notes that in its frame. */
void initializer_element(Extractor *extractor, const WalkFrame *list, WalkFrame *element);
void initializer_designate(Extractor *extractor, const WalkFrame *list, const Entity *field);

/* bases.c */
void declare_base(Extractor *extractor, CXCursor specifier);
/* For a class that must be complete here. If it is an instantiation, its bases count. */
void note_complete_class(Extractor *extractor, const NameSighting *sighting, CXCursor class);
/* These append, and take templates and instantiations too. A base is given as its class. */
void list_bases(Extractor *extractor, CXCursor class, Cursors *bases);
/* The direct ones, as the text names them. */
void list_virtual_bases(Extractor *extractor, CXCursor class, Cursors *bases);
void list_fields(CXCursor class, Cursors *fields);

/* objective_c.c */
static inline bool is_objective_c(enum CXCursorKind declaration)
{
    return declaration >= CXCursor_ObjCInterfaceDecl &&
           declaration <= CXCursor_ObjCCategoryImplDecl;
}

/* For a declaration of one of those kinds, which has no entity yet. */
Entity *objective_c_entity(Extractor *extractor, CXCursor cursor);
/* Whether a word is part of a selector or of Objective-C's own syntax, and so is not looked up. */
bool is_objective_c_word(Extractor *extractor, const ParsedWord *word);
/* False if the cursor is left to the rest of the walk. */
bool take_objective_c(Extractor *extractor, WalkFrame *frame, bool *descends);

#endif
