#include "pages/parts/rule.h"

const RuleLook rule_looks[RULE_COUNT] = {
    [RULE_REFERENCE] = {"r", "reference, declaration → definition"},
    [RULE_DEFINITION] = {"d", "definition → references, declarations, derived classes, "
                              "virtual overrides"},
    [RULE_MULTIPLE] = {"m", "reference to multiple definitions → definitions"},
    [RULE_UNREFERENCED] = {"u", "unreferenced"},
};

const RuleLook by_name_look = {"r " BY_NAME_CLASS, "dotted: by name only"};

Rule rule_of(const Name *name)
{
    switch (name->lead) {
    case LEADS_TO_SEVERAL:
        return RULE_MULTIPLE;
    case LEADS_NOWHERE:
        return RULE_UNREFERENCED;
    case LEADS_TO_USES:
        return name->roles & ROLE_DEFINITION ? RULE_DEFINITION : RULE_REFERENCE;
    default:
        return RULE_REFERENCE;
    }
}

Address rule_destination(const Name *name, Position place)
{
    if (name->lead == LEADS_TO_DEFINITION || name->lead == LEADS_TO_DECLARATION)
        return address_of_source(name->target.path, name->target.line);
    if (name->lead != LEADS_TO_SEVERAL && name->symbols.count == 1)
        return address_of_symbol(name->symbols.items[0]->id);
    return (Address){
        .kind = ADDRESS_TOKEN, .path = place.path, .line = place.line, .column = place.column};
}

const char *kind_class_name(SymbolKind kind)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_CLASS] = "t",       [KIND_STRUCT] = "t",     [KIND_UNION] = "t",
        [KIND_ENUM] = "t",        [KIND_TYPEDEF] = "t",    [KIND_TEMPLATE_PARAMETER] = "t",
        [KIND_CONCEPT] = "t",     [KIND_FUNCTION] = "f",   [KIND_METHOD] = "f",
        [KIND_CONSTRUCTOR] = "f", [KIND_DESTRUCTOR] = "f", [KIND_ENUMERATOR] = "n",
        [KIND_MACRO] = "p",       [KIND_MULTICLASS] = "t", [KIND_RECORD] = "n",
        [KIND_DEFM] = "n",
    };
    return kind < KIND_COUNT ? names[kind] : NULL;
}
