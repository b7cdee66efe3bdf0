/* The walk goes through the cursors of a parsed unit and gathers its facts in a Harvest. For
 * each name that it meets, it finds the declaration's Entity, which has the symbol, and emits an
 * occurrence with the roles that the enclosing expressions give it.
 *
 * A caller fills in an Extractor, and calls extractor_run and then extractor_release. The rest
 * of this header is shared by the files of the walk:
 *
 *     walk.c            the loop over the cursors, with its stack of frames
 *     declare.c         declarations and their relations
 *     bases.c           the bases of classes and of their instantiations
 *     refer.c           uses
 *     access.c          what each expression does to its operands: read, write or call
 *     objective_c.c     the declarations and uses that Objective-C adds
 *     handover.h        where the functions go that are stored, passed and returned
 *     emit.c            turns a symbol at a location into occurrences
 *     finish.c          what waits for the end of the walk
 *
 * These say what a declaration is:
 *
 *     entity.c          its name, kind, scope and home
 *     key.c             its symbol's key
 *     module.c          the C++20 module that it belongs to
 *     pattern.c         from an instantiation back to what was written
 *     detail.c          extents, values, sizes and offsets
 *
 * These find what libclang does not show:
 *
 *     implicit.c        uses that the text does not name
 *     objects.c         where objects are allocated, and where they end
 *     special.c         the constructors, assignments and destructors that then run
 *     nodes.c           what only the compiler's own nodes tell
 *     unseen.c          uses that the text names, but that have no cursor
 *     dropped.c         uses in statements that the compiler dropped for lack of a header
 *     attribute.c       what attributes keep and name
 *     alias.c           the targets of aliases
 *     initializer.c     which field a value in braces belongs to
 *     lookup.c          a class's members by name
 *     uncovered.c       the words that are left at the end, which scopes.c looks up
 *     scope_value.c     which scope stands behind a type
 *     chain.c           what a chain such as `list.front()->` leads to
 *     explicit.c        which overloads an explicit instantiation may mean
 *     dependent.c       dependent names outside functions
 *     template_head.c   the template parameters that have no cursor
 *     friend.c          the functions that a class template's friend stands for
 *     keywords.c        where `auto`, `decltype` and `override` lead
 *     ../tables         static initialisers as tables
 *
 * These say why a symbol without uses may be needed:
 *
 *     needed.c          types and fields that other symbols need, and what is exported
 *     operators.c       the classes of operators, and the templates that they are given to
 *     effects.c         objects that act when they are made or destroyed
 *     runtime.c         the names that the compiler, the linker and the C library call
 *
 * Those that fill the record for the sharing check are listed in sharing.h.
 *
 * And these help the others:
 *
 *     locator.c         from libclang's locations to files, offsets and parts
 *     spelling.c        whether the text at a place spells a name
 *     children.c        a cursor's first and last child, and a call's written arguments
 *     extent.c          nested stretches of text
 */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_EXTRACTOR_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_EXTRACTOR_H

#include "base/chains.h"
#include "index/compdb/unit.h"
#include "index/front/clang/walk/locator.h"
#include "index/prelude/check/links.h"

/* Whether a value can be a function. An address or a number becomes one by a cast. */
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_NOTHING,
    HOLDS_NUMBER,
    HOLDS_ADDRESS,
    HOLDS_FUNCTIONS,
} Holding;
typedef struct Held Held;

/* A declaration, or for an instantiation the one that it was made from. */
typedef struct Entity {
    Symbol symbol;
    /* What it is called where its home is out of sight: see SYMBOL_OPEN. Else the same as its id.
     */
    SymbolId open;
    uint32_t home;                 /* the file of its definition, or of this declaration */
    SymbolId primary_id;           /* of a variable template's specialization */
    uint32_t first_home;           /* the file of its first declaration */
    struct Entity *scope;          /* NULL at the top */
    const struct Entity *lends_to; /* the scope that a transparent one puts its names in */
    const char *prefix;            /* what its members' qualified names begin with */
    bool in_tree;
    bool is_nameless;       /* unnamed or implicit: it has no occurrences */
    bool is_templated;      /* a template, or inside one */
    bool is_specialization; /* one that was written */
    bool is_transparent;    /* an enum that is not scoped */
    bool is_lambda;
    bool is_objective_c;
    /* A local that a macro's body declares is one symbol for all expansions, so functions cannot be
     * related to it. What each expansion puts in it is kept here instead. */
    bool is_temporary;
    Held *held;
    Holding holding;
    bool is_harvested;
} Entity;

/* An access that reaches an element or a member only if this is no pointer. */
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
    size_t levels;    /* how many there were before this cursor */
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

typedef struct {
    uint32_t file, start, end;
    uint32_t outer; /* once sorted: the extent around it, or NONE */
    Entity *entity;
    uint32_t part;      /* of the entity's name */
    uint64_t condition; /* of a branch, which has no entity */
} Extent;

typedef VECTOR(Extent) Extents;
typedef VECTOR(CXCursor) Cursors;

/* A name in the text, and what it does there. */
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
} OwnName;

/* A template's name with its arguments, as the text has them. */
typedef struct {
    CXCursor template;
    CXType type;
    uint32_t part;
} Binding;

typedef struct {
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
    VECTOR(void *) objects; /* what the maps of the next line lead to */
    Map entities, callees, members, weights, specials, derivations;
    Map variadics;         /* by a function: whether it takes a pack */
    Map holding_classes;   /* by a class: whether it is a container of functions */
    Map counted;           /* see identify_by_place */
    Map spellings;         /* by a type: a hash of how it is printed */
    Map effects;           /* by a class or a function: whether it does something */
    Map seen;              /* what must happen once: needs, edges, definitions visited twice */
    Map emitted;           /* by instantiations: what their templates' text has said already */
    VECTOR(bool *) sights; /* by file: the files that it includes, directly or not */
    Chains lookups;        /* by file */
    Extents branches;      /* of conditionals */
    Map functions; /* by name: the latest of the record's first `functions_read` overloads */
    size_t functions_read;

    /* For the sharing check. */
    LinkScanner scanner;
    CXPrintingPolicy printing;
    Buffer printed;
    Map given_lists;            /* by their types, and by their classes */
    Map class_uses, associated; /* by a class; they lead to `objects` */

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
    VECTOR(OwnName) declared;
    Chains declared_by_key;
    VECTOR(Binding) bindings;
    Map choices;         /* by a member of an instantiation: see dependent.c */
    Map dependent_roles; /* by place: what an expression does to a member that is not known */
    Extents blind;       /* where the walk sees nothing; the entity is the container */
} Extractor;

/* walk.c. Set the fields down to `purviews`, and zero the rest. */
void extractor_run(Extractor *extractor);
void extractor_release(Extractor *extractor);

static inline WalkFrame *extractor_frame(Extractor *extractor, size_t up)
{
    size_t count = extractor->frames.count;
    return &extractor->frames.items[up < count ? count - 1 - up : 0];
}

static inline bool is_instantiating(const Extractor *extractor)
{
    return extractor->part != NONE;
}

static inline bool checks_cxx(const Extractor *extractor)
{
    return extractor->is_checked && extractor->language == LANGUAGE_CXX;
}

static inline bool lies_in_tree(const Extractor *extractor, const NameSighting *sighting)
{
    uint32_t file = sighting->location.site.file;
    return file != NONE && extractor->record->trace.files.items[file].in_tree;
}

/* False in a library's own text, where no call that libclang hides can reach the tree. */
static inline bool is_of_interest(Extractor *extractor)
{
    const Entity *container = extractor_frame(extractor, 0)->container;
    return is_instantiating(extractor) || !container || container->in_tree;
}

static inline bool is_class_member(const Entity *entity)
{
    return entity->scope && entity->scope->symbol.kind != KIND_NAMESPACE;
}

static inline CXType canonical_type(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

static inline bool is_tag_cursor(enum CXCursorKind kind)
{
    return kind >= CXCursor_StructDecl && kind <= CXCursor_EnumDecl;
}

static inline bool is_array_type(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

static inline bool is_reference_type(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

/* What follows the keyword in "operator+=" or "operator new". NULL for any other name, such as
 * "operator_count". */
static inline const char *operator_sign(const char *name)
{
    const char *sign = string_starts_with(name, "operator") ? name + strlen("operator") : "";
    return *sign && !is_word_byte(*sign) ? sign : NULL;
}

/* Of an element of a list in braces. */
static inline bool has_designator(CXCursor element)
{
    return element.kind == CXCursor_UnexposedExpr &&
           clang_getCursorType(element).kind == CXType_Void;
}

/* entity.c. NULL if the cursor declares nothing that has a symbol. */
Entity *entity_of(Extractor *extractor, CXCursor cursor);
/* The entity of a parent cursor, looking through `extern "C"`. */
Entity *scope_of(Extractor *extractor, CXCursor parent);
/* The canonical type under all pointers, references and arrays. */
CXType innermost_type(CXType type);
/* The class of a type, through aliases; or NULL. */
Entity *entity_of_type(Extractor *extractor, CXType type);
/* Objects by a declaration's cursor. */
void *extractor_recall(const Extractor *extractor, const Map *map, CXCursor cursor);
void *extractor_remember(Extractor *extractor, Map *map, CXCursor cursor, size_t size);

/* key.c. Sets the id and the qualified name of an entity that is otherwise described. */
void identify(Extractor *extractor, CXCursor cursor, Entity *entity);
/* What a name is called that was pasted from __COUNTER__; NULL for any other. */
const char *uncounted_name(Extractor *extractor, CXCursor cursor, const char *name);
/* Tells such names apart. `counted` is the compiler's name. */
void identify_by_place(Extractor *extractor, CXCursor cursor, const char *counted, Entity *entity);
/* The id of a local. */
SymbolId key_of_place(const Extractor *extractor, FileOffset place, const char *name);
uint32_t file_of(Extractor *extractor, CXCursor cursor);

/* module.c */
/* Adds its module, if it has one, to the ids of an entity that is otherwise identified. */
void attach_to_module(Extractor *extractor, CXCursor cursor, Entity *entity);
bool lies_in_module(Extractor *extractor, CXCursor cursor);
bool is_exported_from_module(Extractor *extractor, CXCursor cursor);
/* Whether what looks like `extern "C++"` stands for `export`. */
bool is_export_keyword(Extractor *extractor, CXCursor linkage);

/* lookup.c. The canonical type, under a reference if it is one; and its declaration. */
CXType referred_type(CXType type);
CXCursor class_of(CXType type);
/* Appends the members of a class, or else of its bases, as they were written. */
void find_members(Extractor *extractor, CXCursor class, Slice name, Cursors *found);
/* The one that suits an object's constness best, or the null cursor. */
CXCursor find_member(Extractor *extractor, CXCursor class, const char *name, bool wants_const);
void refer_to_dependent_member(Extractor *extractor, const WalkFrame *frame, CXCursor owner);

/* pattern.c */
bool has_empty_template_head(Extractor *extractor, CXCursor cursor);
CXCursor pattern_of(Extractor *extractor, CXCursor cursor);
bool is_instantiation(Extractor *extractor, CXCursor cursor);
/* What tells overloads apart. It is 0 for a function with C linkage. */
uint64_t signature_key(Extractor *extractor, CXCursor function, const Entity *entity);
/* What tells a class's specializations apart: their arguments and their constraints. */
uint64_t specialization_key(Extractor *extractor, CXCursor class);
/* Whether it is `friend int peek<T>(...)` in a class template. */
bool befriends_specialization(CXCursor function, const Entity *entity);
/* Whether it is `friend void Peer<T>::look();`. The compiler takes that for a member of the
 * befriending class, so the name is left to uncovered.c. */
bool befriends_dependent_member(Extractor *extractor, CXCursor function, const Entity *entity);
uint64_t usr_hash(CXCursor cursor);

/* spelling.c */
/* Lexes the file from a place on. */
Lexer lexer_at(Extractor *extractor, FileOffset place);

/* Moves past the `<...>` that comes next. False if none does. */
bool lexer_pass_arguments(Lexer *lexer);
/* The word that ends just before a place, blanks aside; or the byte that does. */
Slice text_before(Extractor *extractor, FileOffset place);
/* Whether `decltype(` stands just before it. */
bool follows_decltype(Extractor *extractor, CXCursor expression);
/* The length of the name at a token, which may move on to it; 0 if it is not written there. The
 * lexer stands just after the token. */
uint32_t written_length(Lexer lexer, Token *token, const Symbol *symbol);

/* emit.c */
uint32_t part_at(Extractor *extractor, const Location *location);
SymbolId harvest_entity(Extractor *extractor, Entity *entity);
SymbolId harvest_open(Extractor *extractor, const Entity *entity);
/* Whether the text of `part` includes `file` by itself, whatever else the unit does. */
bool part_sees(Extractor *extractor, uint32_t part, uint32_t file);

/* False if the token cannot stand for the entity, so that nothing was added. */
bool emit(Extractor *extractor, const NameSighting *sighting, Entity *entity);
/* For a symbol that is in the harvest already. */
bool emit_symbol(Extractor *extractor, const NameSighting *sighting, const Symbol *symbol);
void emit_relation(Extractor *extractor, const NameSighting *sighting, RelationKind kind,
                   SymbolId from, SymbolId to);

/* children.c. The first two give the null cursor if there is no child. */
CXCursor first_child_of(CXCursor cursor);
CXCursor last_child_of(CXCursor cursor);
/* Without the default arguments; -1 if the cursor is no call. */
int count_written_arguments(CXCursor call);

/* extent.c */
void extents_sort(Extents *extents);
/* The innermost of the sorted extents that holds a place, or NULL. */
const Extent *extents_find(const Extents *extents, FileOffset place);

/* finish.c. `counts` says how many of each file's first occurrences are the preprocessor's. */
void contain_macro_uses(Extractor *extractor, const Numbers *counts);
void drop_unwritten_locals(Extractor *extractor);

/* access.c. Tells a child what its parent does to it. False if it is to be skipped. */
bool enter(Extractor *extractor, const WalkFrame *parent, WalkFrame *child);
void resolve_dependent_operator(WalkFrame *frame);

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
NameSighting sighting_here(Extractor *extractor, CXSourceLocation location, uint32_t roles);

/* instance.c */
/* Makes a part for a top-level cursor if it is an instantiation. */
void begin_instance(Extractor *extractor, CXCursor cursor);
bool is_variable_instance(Extractor *extractor, CXCursor cursor, const Entity *entity);
/* The same for what was postponed. False if it has been walked since. */
bool begin_postponed(Extractor *extractor, CXCursor cursor);
void note_variable(Extractor *extractor, const NameSighting *sighting, CXCursor variable,
                   const Entity *entity);
/* For an object of an instantiated class that is made here. */
void note_default_initializers(Extractor *extractor, const NameSighting *sighting, CXType class);
void note_declaration(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part);
void note_need(Extractor *extractor, const NameSighting *sighting, const Entity *entity);
/* For each cursor of C++ in a parse that is checked. */
void note_for_check(Extractor *extractor, WalkFrame *frame, bool descends);
void note_call(Extractor *extractor, const NameSighting *sighting, CXCursor function);
/* Whether it is a call of a constructor that counts for the callers of the current function. */
bool forwards_construction(Extractor *extractor, const WalkFrame *call);
void emit_forwarded_calls(Extractor *extractor);

/* overloads.c */
/* The id of the template that such a friend names; its own id if that is not found. */
SymbolId find_befriended_template(Extractor *extractor, CXCursor friend, const Entity *entity);
/* The tree's own global function of that name that takes one pointer, if `part` sees one; else 0.
 */
SymbolId find_plain_deallocator(Extractor *extractor, const char *name, uint32_t part);

/* lookup_context.c */
/* The same for a namespace and the inline or unnamed ones in it. NULL is the global one. */
uint64_t namespace_key(const Entity *scope);
/* `entity` is the namespace of a using-directive, or what a using-declaration names. */
void context_note_using(Extractor *extractor, const NameSighting *sighting, const Entity *entity);
void context_note_conversion(Extractor *extractor, CXCursor cast, CXCursor operand);

/* ../tables/table.c. For the definition of a variable. */
void add_tables(Extractor *extractor, CXCursor cursor, const NameSighting *name,
                const Entity *entity);

/* initializer.c */
const ClassMembers *members_of(Extractor *extractor, CXType record);
void initializer_begin(Extractor *extractor, WalkFrame *list);
/* Pairs a child of the list with its member, and notes that in its frame. */
void initializer_element(Extractor *extractor, const WalkFrame *list, WalkFrame *element);
void initializer_designate(Extractor *extractor, const WalkFrame *list, const Entity *field);

/* implicit.c */
void refer_in_range_for(Extractor *extractor, CXCursor loop);
/* The conversions of a list's values, and the making of what it leaves out. */
void refer_in_braces(Extractor *extractor, CXCursor list);
void refer_in_defaulted_comparison(Extractor *extractor, CXCursor function);
/* For each use of the variable that the compiler declares for a coroutine's promise. */
void refer_in_promise(Extractor *extractor, CXCursor promise);
/* `binding` is the child of `bindings` that the walk has just entered. */
void refer_in_binding(Extractor *extractor, const WalkFrame *bindings, CXCursor binding);
void refer_to_inherited_constructor(Extractor *extractor, NameSighting sighting,
                                    CXCursor inherited);
/* `value` is a template argument of what `reference` names. */
void refer_in_template_argument(Extractor *extractor, CXCursor reference, CXCursor value);

/* objects.c. The class of a canonical type, or of an array's elements; else the null cursor. */
CXCursor class_of_object(CXType type);
/* For each declaration. It acts on variables, bindings, parameters and fields. */
void refer_in_object(Extractor *extractor, CXCursor object, const NameSighting *name,
                     SymbolKind kind);
/* For the current cursor, if it is a call, a list or a lambda. */
void refer_in_temporary(Extractor *extractor, const WalkFrame *frame);
/* `object` is a variable or an expression. */
void destroy_object(Extractor *extractor, CXCursor object);
void refer_in_new(Extractor *extractor, CXCursor expression);
void refer_in_delete(Extractor *extractor, CXCursor expression, CXCursor pointer);

/* special.c. The class's own destructor gets the roles; false if none is written. */
bool refer_to_destructor(Extractor *extractor, CXSourceLocation location, CXCursor class,
                         uint32_t roles);
/* For any call. If the compiler wrote the function, what that calls counts here. */
void refer_through_special_member(Extractor *extractor, CXCursor call, CXCursor function);
/* The constructors that copy what a lambda captures by value. */
void refer_in_captures(Extractor *extractor, CXCursor lambda);
/* For the call of a constructor that is inherited from that base. The other parts are made too. */
void refer_to_parts_of_heir(Extractor *extractor, NameSighting sighting, CXCursor heir,
                            const char *base_name);
/* For the definition of a member function: what it does unasked to its bases and fields. */
void refer_to_parts(Extractor *extractor, CXCursor function, const NameSighting *name,
                    const Entity *entity);

/* nodes.c. The operators are null cursors where they depend on a template's arguments. */
CXCursor allocator_of(CXCursor expression);
/* Of a `delete`, or of a `new` whose constructor throws. */
CXCursor deallocator_of(CXCursor expression);
/* A range-for's comparison and its increment, which pass for calls. False if they are dependent. */
enum { LOOP_STEP_COUNT = 2 };
bool find_loop_steps(CXCursor loop, CXCursor steps[LOOP_STEP_COUNT]);
/* Of a switch or a range-for; the null cursor if it has none. */
CXCursor first_statement_of(CXCursor statement);
/* For a child of a _Generic, by its number. */
bool may_be_selected(CXCursor selection, uint32_t child);
void visit_converted_values(CXCursor list, CXCursorVisitor visitor, CXClientData data);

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

/* dropped.c. It must get the words in order. `locals` starts empty, and learns where the scope of
 * each dropped local ends. */
void refer_to_dropped_word(Extractor *extractor, const ParsedWord *word, Map *locals);
/* Of a call whose argument has an error, the compiler keeps only the function's name. */
bool is_dropped_call(Extractor *extractor, CXCursor name);

/* attribute.c */
void refer_in_attribute(Extractor *extractor, CXCursor attribute);
bool has_attribute(Extractor *extractor, CXCursor declaration, const char *const *names,
                   size_t count);
/* To the latest function of that name outside any class. */
void refer_to_function_named(Extractor *extractor, NameSighting sighting, Slice name);

/* alias.c */
/* Whether an attribute or `#pragma weak` makes the declaration another name of something. */
bool is_alias(Extractor *extractor, CXCursor declaration);
void note_alias_attribute(Extractor *extractor, NameSighting attribute, CXCursor declaration);
void note_alias_pragma(Extractor *extractor, NameSighting name, CXCursor declaration);
void refer_to_alias_targets(Extractor *extractor);

/* needed.c */
/* For each declaration in the tree. */
void note_what_is_needed(Extractor *extractor, CXCursor cursor, const NameSighting *name,
                         Entity *entity);
/* For a tag that the frame above defines in passing, as `typedef struct node {...} node_t;` does.
 */
void note_embedded_tag(Extractor *extractor, CXCursor cursor, Entity *tag);
/* For a child of sizeof or offsetof. */
void note_measured(Extractor *extractor, CXCursor operand);
void emit_need(Extractor *extractor, const NameSighting *sighting, Entity *from, Entity *to);

/* operators.c */
void note_operator(Extractor *extractor, CXCursor function, const NameSighting *name,
                   Entity *entity);
bool is_defaulted_comparison(Extractor *extractor, CXCursor function);
/* For each cursor of C++. */
void note_template_arguments(Extractor *extractor, WalkFrame *parent, const WalkFrame *frame);

/* effects.c. Of a variable or a field. */
bool object_has_effects(Extractor *extractor, CXCursor object, const Entity *entity);
/* Whether the compiler's wording of a declaration has this text. */
bool is_printed_with(Extractor *extractor, CXCursor declaration, const char *text);

/* runtime.c. For a name that the linker sees as it is written. */
bool is_entry_point(const char *name);
bool is_called_by_runtime(const char *name);

/* unseen.c */
void note_blind(Extractor *extractor, CXCursor cursor, Entity *container);
void note_blind_specifiers(Extractor *extractor, CXCursor function, Entity *container);
void refer_in_blind_places(Extractor *extractor);

/* uncovered.c. These come after the walk. */
void refer_to_uncovered_words(Extractor *extractor);
/* `roles` say what is done to it, if it turns out to be a function or a variable. */
void refer_to_word(Extractor *extractor, const ParsedWord *word, uint32_t roles);

/* dependent.c */
void refer_in_instantiated_member(Extractor *extractor, CXCursor member, Entity *entity,
                                  uint32_t part);
/* For the name of a template or of a type. */
void note_written_arguments(Extractor *extractor, const NameSighting *name, CXCursor template);
void refer_through_written_arguments(Extractor *extractor);

/* friend.c. For the definition of a function outside any class. */
void declare_as_friend(Extractor *extractor, CXCursor function, const NameSighting *name,
                       Entity *entity);

/* template_head.c */
void declare_template_head(Extractor *extractor, CXCursor cursor, Entity *container);

/* keywords.c */
/* What a declaration's specifiers say: its type or result, without pointers and arrays. */
CXType written_type(CXCursor cursor);
void link_deduced_type(Extractor *extractor, CXCursor declaration, const NameSighting *name);
void link_override(Extractor *extractor, CXCursor keyword);

#endif
