/* What holds for the facts of any file, whichever parser gave them. */
#include "support/fuzz.h"

#include "facts/fragment.h"

static void check_symbols(const Facts *facts)
{
    vector_each (symbol, &facts->symbols)
        assert(symbol->id && slice_ends_with(slice_of(symbol->qualified), symbol->name));
    vector_each (occurrence, &facts->occurrences) {
        assert(facts_symbol(facts, occurrence->symbol));
        assert(!occurrence->container || facts_symbol(facts, occurrence->container));
    }
    vector_each (detail, &facts->details)
        assert(facts_symbol(facts, detail->symbol));
    vector_each (relation, &facts->relations)
        assert(facts_symbol(facts, relation->from) && facts_symbol(facts, relation->to));
}

static void check_places(const Facts *facts, size_t text_length)
{
    vector_each (occurrence, &facts->occurrences)
        assert((size_t)occurrence->offset + occurrence->length <= text_length);
    vector_each (detail, &facts->details)
        assert(detail->offset <= text_length && detail->start <= detail->end &&
               detail->end <= text_length);
    vector_each (include, &facts->includes)
        assert((size_t)include->offset + include->length <= text_length);
    vector_each (span, &facts->active)
        assert(span->start <= span->end && span->end <= text_length);
}

void fuzz_check_facts(const Facts *facts, size_t text_length)
{
    check_symbols(facts);
    check_places(facts, text_length);

    uint32_t last_part = 0;
    vector_each (occurrence, &facts->occurrences)
        last_part = MAX(last_part, occurrence->part);
    size_t length = (last_part / 8) + 1;
    char *all_parts = memset(memory_allocate(length, 1), 0xFF, length);
    Buffer bytes = {0};
    Facts copy = {0};
    fragment_encode(facts, &bytes);
    bool is_sound = fragment_decode(buffer_slice(&bytes), (Slice){all_parts, length}, &copy);
    assert(is_sound && copy.occurrences.count == facts->occurrences.count);
    for (size_t i = 0; i < copy.occurrences.count; i++) {
        copy.occurrences.items[i].part = facts->occurrences.items[i].part;
        assert(
            !memcmp(&copy.occurrences.items[i], &facts->occurrences.items[i], sizeof(Occurrence)));
    }
    facts_release(&copy);
    buffer_release(&bytes);
    free(all_parts);
}
