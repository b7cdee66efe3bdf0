#include "facts/model.h"

#include "base/hash.h"

Slice symbol_scopes(const Symbol *symbol)
{
    Slice scopes = slice_of(symbol->qualified);
    scopes.length =
        slice_ends_with(scopes, symbol->name) ? scopes.length - strlen(symbol->name) : 0;
    return scopes;
}

const char *symbol_kind_name(SymbolKind kind)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_UNKNOWN] = "unknown",
        [KIND_NAMESPACE] = "namespace",
        [KIND_CLASS] = "class",
        [KIND_STRUCT] = "struct",
        [KIND_UNION] = "union",
        [KIND_ENUM] = "enum",
        [KIND_ENUMERATOR] = "enumerator",
        [KIND_TYPEDEF] = "typedef",
        [KIND_CONCEPT] = "concept",
        [KIND_FUNCTION] = "function",
        [KIND_METHOD] = "method",
        [KIND_CONSTRUCTOR] = "constructor",
        [KIND_DESTRUCTOR] = "destructor",
        [KIND_FIELD] = "field",
        [KIND_VARIABLE] = "variable",
        [KIND_PARAMETER] = "parameter",
        [KIND_TEMPLATE_PARAMETER] = "template-parameter",
        [KIND_LABEL] = "label",
        [KIND_MACRO] = "macro",
        [KIND_MULTICLASS] = "multiclass",
        [KIND_RECORD] = "record",
        [KIND_DEFM] = "defm",
        [KIND_OPTION] = "option",
        [KIND_COMPATIBLE] = "compatible",
        [KIND_MODULE] = "module",
    };
    return names[kind < KIND_COUNT ? kind : KIND_UNKNOWN];
}

SymbolId symbol_id_of_name(Slice name)
{
    return hash_add_slice(KIND_MACRO, name);
}

SymbolKind symbol_kind_of_name(const char *name)
{
    for (SymbolKind kind = 0; kind < KIND_COUNT; kind++)
        if (string_equal(symbol_kind_name(kind), name))
            return kind;
    return KIND_UNKNOWN;
}

const char *relation_kind_name(RelationKind kind)
{
    static const char *const names[RELATION_COUNT] = {
        [RELATION_DERIVES] = "derives",     [RELATION_OVERRIDES] = "overrides",
        [RELATION_STORED_IN] = "stored-in", [RELATION_TWIN] = "twin",
        [RELATION_NEEDS] = "needs",         [RELATION_OPERATES_ON] = "operates-on",
        [RELATION_GIVEN_TO] = "given-to",   [RELATION_PASSED] = "passed",
    };
    return names[kind];
}

const char *withheld_reason(Withheld withheld)
{
    static const char *const reasons[WITHHELD_COUNT] = {
        [TEXT_STORED] = "",
        [TEXT_EXCLUDED] = "it is excluded",
        [TEXT_PRIVATE] = "fewer users may read it than the tree's other sources",
        [TEXT_NAMELESS] = "it is private, lies outside the tree, and is no source code",
    };
    return reasons[withheld];
}

void handover_put(Buffer *out, const Handover *handover)
{
    const uint64_t numbers[] = {handover->place,     handover->from_slot, handover->to_slot,
                                handover->from_call, handover->to_call,   handover->shape};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        wire_put_number(out, numbers[i]);
}

Handover handover_take(Reader *reader)
{
    Handover handover = {.place = wire_u32(reader)};
    handover.from_slot = wire_u32(reader);
    handover.to_slot = wire_u32(reader);
    handover.from_call = wire_u32(reader);
    handover.to_call = wire_u32(reader);
    handover.shape = wire_number(reader);
    return handover;
}
