/* What search reads of names. The input is typed text, a line end, and a name, which is also taken
 * for a list of scopes and for one of parameters. No shortcut may lose a name that fits. */
#include "support/fuzz.h"

#include "text/name_match.h"
#include "text/parameters.h"

static void run(void *fixture, Slice name)
{
    (void)fixture;
    Slice text = fuzz_take_until(&name, '\n');
    NameMatcher strict;
    NameMatcher forgiving;
    name_matcher_init(&strict, text, false);
    name_matcher_init(&forgiving, text, true);
    NameFit plain = name_fit(&strict, name, false);
    NameFit fit = name_fit(&forgiving, name, false);
    assert(fit.cost <= plain.cost && !plain.needs_typo);
    assert(fit.needs_typo == (fit.cost < COST_NO_MATCH && plain.cost == COST_NO_MATCH));
    int lacking = __builtin_popcount(forgiving.letter_set & ~name_letter_set(name));
    assert(fit.cost == COST_NO_MATCH || lacking <= forgiving.most_typos);

    Scopes scopes = scopes_split(name);
    assert(scopes.outer.length + scopes.inner.length <= name.length);
    Buffer parameters = {0};
    parameters_shorten(name, &parameters);
    assert(parameters.data[0] == '(');
    buffer_release(&parameters);
}

const FuzzTarget fuzz_target = {NULL, NULL, run};
