/* Whether the classes that are present in a flow are enough for an influence. For an overload they
 * need not be the very ones that it takes, as a constructor may convert them. */
#include "index/prelude/check/flow.h"

static bool was_seen_by_both(const SymbolCheck *symbols, SymbolId symbol, uint32_t user)
{
    return is_declared(symbols, SHARED_PARSE, symbol, user) &&
           is_declared(symbols, PLAIN_PARSE, symbol, user);
}

/* An operator loses to one that takes an operand without the conversion. So the member `Stream <<
 * int` shields a stream from `operator<<(Stream &, Cost)`, where a Cost is made from an int. */
static bool is_shielded(const ClassFlow *flow, const Influence *influence, uint32_t class,
                        uint32_t source, uint32_t user)
{
    const uint32_t *operands = influence->operands;
    if (operands[0] == NONE || operand_name(operands[0]) == operand_name(operands[1]))
        return false;
    bool is_left = operand_name(operands[0]) == class;
    uint64_t shield = operator_key(influence->name, is_left ? source : operands[0],
                                   is_left ? operands[1] : source);
    return was_seen_by_both(flow->symbols, shield, user);
}

/* With a `user`, a conversion that is shielded there does not count. */
typedef struct {
    const ClassFlow *flow;
    const Influence *influence;
    uint32_t target, user;
    bool takes_plain_types; /* which are always present */
} Conversion;

static bool has_source(const Conversion *conversion, const NameLink *constructor)
{
    const ClassFlow *flow = conversion->flow;
    uint32_t source = operand_name(constructor->word);
    bool is_there = source == flow->any_class;
    if (constructor->presence == PRESENT_WHOLE)
        is_there = flow_has(flow, source);
    else if (conversion->takes_plain_types)
        is_there |=
            !constructor->presence || flow_has(flow, source) || flow_has(flow, flow->null_pointer);
    return is_there && (conversion->user == NONE ||
                        !is_shielded(conversion->flow, conversion->influence, conversion->target,
                                     constructor->word, conversion->user));
}

/* An heir of `Maybe<Key>` yields both names as bases. So there a constructor from the base's own
 * parameter needs Key, or else a plain type. */
static bool has_constructor(const Conversion *conversion, uint32_t class, unsigned depth)
{
    const ClassFlow *flow = conversion->flow;
    const NameLink *links = flow->record->links.items;
    row_lists_each (outline, &flow->outlines_of_class, class) {
        bool inherits = false;
        row_lists_each (at, &flow->members, outline) {
            inherits |= links[at].kind == LINK_INHERITS;
            if (links[at].kind == LINK_CONVERTS &&
                (depth && links[at].is_member ? conversion->takes_plain_types
                                              : has_source(conversion, &links[at])))
                return true;
            /* The bases were recorded first, so they come last. */
            if (inherits && links[at].kind == LINK_YIELDS && links[at].name == NONE &&
                (depth == DEEPEST_BASE || flow_has(flow, links[at].word) ||
                 has_constructor(conversion, links[at].word, depth + 1)))
                return true;
        }
    }
    return false;
}

bool may_be_converted_to(const ClassFlow *flow, const Influence *influence, uint32_t class,
                         uint32_t user, bool takes_plain_types)
{
    return has_constructor(&(Conversion){flow, influence, class, user, takes_plain_types}, class,
                           0);
}

/* An operator is only looked for if an operand is of a class or an enum. */
static bool may_have_operand(const ClassFlow *flow, const Influence *influence, uint32_t user)
{
    const Guard *guard = &influence->guard;
    if (influence->operands[0] == NONE || operand_name(influence->operands[0]) == flow->any_class ||
        operand_name(influence->operands[1]) == flow->any_class)
        return true;
    for (unsigned i = 0; i < GUARDED_CLASSES && guard->classes[i] != NONE; i++)
        if (flow_has(flow, guard->classes[i]) ||
            ((guard->convertible >> i & 1) &&
             may_be_converted_to(flow, influence, guard->classes[i], user, false)))
            return true;
    return guard->classes[0] == NONE;
}

bool may_take_classes(const ClassFlow *flow, const Influence *influence, uint32_t user)
{
    const Guard *guard = &influence->guard;
    if (flow_has(flow, flow->any_class))
        return true;
    if (!flow_meets(flow, guard))
        return false;
    for (unsigned i = 0; i < GUARDED_CLASSES; i++)
        if ((guard->convertible >> i & 1) && !flow_has(flow, guard->classes[i]) &&
            !may_be_converted_to(flow, influence, guard->classes[i], user, true))
            return false;
    return may_have_operand(flow, influence, user);
}
