/* The text of templates. The input is scanned as each kind of text, as a type, and for a condition.
 */
#include "support/fuzz.h"

#include "index/prelude/check/links.h"

static void check_name(const Trace *trace, uint32_t name)
{
    assert(name == NONE || name < trace->names.count);
}

static void check_links(const ParseRecord *record, Slice input)
{
    enum { MOST_LINKS_OF_A_BYTE = 128 };
    assert(record->links.count <= input.length * MOST_LINKS_OF_A_BYTE);
    vector_each (link, &record->links) {
        assert(link->outline < record->outlines.count && link->presence <= PRESENT_WHOLE);
        assert((link->kind == LINK_USES) == (link->word == NONE));
        assert(link->kind == LINK_YIELDS || (link->name != NONE && link->ways));
        check_name(&record->trace, link->name);
        check_name(&record->trace, link->word);
    }
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    static const struct {
        TextKind kind;
        uint8_t way;
    } texts[] = {{TEXT_HEAD, AS_INSTANCE},
                 {TEXT_HEAD, AS_SIGNATURE},
                 {TEXT_ALIAS, AS_ALIAS},
                 {TEXT_MEMBER, AS_INSTANCE},
                 {TEXT_BODY, AS_BODY}};
    ParseRecord record = {0};
    LinkScanner scanner = {.record = &record, .rewrites_comparisons = true};
    uint32_t name = trace_name(&record.trace, slice_of("Box"));
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        vector_push(&record.outlines, (TemplateOutline){.name = name,
                                                        .class = i ? NONE : name,
                                                        .owner = i ? name : NONE,
                                                        .way = texts[i].way,
                                                        .is_template = true});
        links_scan(&scanner, i, i ? 0 : NONE, texts[i].kind, input);
    }
    links_scan_type(&scanner, (NameLink){0, name, NONE, LINK_YIELDS, 0, PRESENT_WHOLE, false},
                    input);
    check_links(&record, input);
    Condition condition = condition_read(&record.trace, input);
    check_name(&record.trace, condition.member);
    check_name(&record.trace, condition.base);
    check_name(&record.trace, condition.trait);
    links_release(&scanner);
    record_release(&record);
}

const FuzzTarget fuzz_target = {.run = run};
