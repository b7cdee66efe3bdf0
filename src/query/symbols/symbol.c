/* Ids, and the summary of one symbol. */
#include "query/core/text.h"
#include "query/names/internal.h"
#include "query/origins/internal.h"

#include <inttypes.h>

/* How many declarations are searched for what the definition does not tell. */
enum { DECLARATIONS_READ = 8 };
enum { LONGEST_LINE_AS_SIGNATURE = 400 };
#define BLANKS " \t\v\f"

SymbolIdText symbol_id_text(SymbolId id)
{
    SymbolIdText text = {0};
    for (size_t i = sizeof text.text - 1; i-- > 0; id >>= 4)
        text.text[i] = "0123456789abcdef"[id & 0xF];
    return text;
}

bool symbol_id_parse(const char *text, SymbolId *id)
{
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits != sizeof(SymbolIdText) - 1 || text[digits])
        return false;
    *id = strtoull(text, NULL, 16);
    return true;
}

bool symbol_is_called(const Symbol *symbol, const char *name)
{
    if (string_starts_with(name, "::"))
        return string_equal(symbol->qualified, name + 2);
    Slice qualified = slice_of(symbol->qualified);
    if (!slice_ends_with(qualified, name))
        return string_equal(symbol->name, name);
    size_t length = strlen(name);
    Slice scopes = slice_range(qualified, 0, qualified.length - length);
    return length >= strlen(symbol->name) && (!scopes.length || slice_ends_with(scopes, "::"));
}

bool query_symbol(Query *query, SymbolId id, const Symbol **symbol, Error *error)
{
    EntryList meanings = meanings_of(query, id);
    bool is_shown = meanings.count == 1 && meanings.items[0]->symbol.id == id;
    *symbol = is_shown ? &meanings.items[0]->symbol : NULL;
    return query_check(query, error);
}

/* Its signature lasts until facts are next read. */
static bool find_detail(Query *query, const Hit *hit, Detail *found)
{
    EntryList spellings = entry_spellings(query, hit->entry);
    const ChunkFacts *facts = facts_at_offset(query, hit->file, hit->offset);
    for (size_t i = 0; i < spellings.count; i++) {
        DetailList details = details_of(facts, hit->offset, spellings.items[i]->symbol.id);
        if (details.count) {
            *found = details.items[0];
            return true;
        }
    }
    return false;
}

const char *detail_value(Query *query, const Detail *detail)
{
    if (!(detail->known & DETAIL_VALUE))
        return NULL;
    if (detail->known & DETAIL_UNSIGNED)
        return arena_format(&query->answers, "%" PRIu64, (uint64_t)detail->value);
    return arena_format(&query->answers, "%" PRId64, detail->value);
}

static void take_numbers(Query *query, const Detail *detail, SymbolSummary *summary)
{
    if (!summary->value)
        summary->value = detail_value(query, detail);
    if (!summary->has_size && detail->known & DETAIL_SIZE) {
        summary->has_size = true;
        summary->size_bits = detail->size_bits;
    }
    if (!summary->has_offset && detail->known & DETAIL_OFFSET) {
        summary->has_offset = true;
        summary->offset_bits = detail->offset_bits;
    }
    summary->is_bit_field = summary->is_bit_field || detail->known & DETAIL_BIT_FIELD;
}

/* What follows the line `help` in an option's entry, without its indentation. */
static const char *help_of_option(Query *query, const FoundTag *found)
{
    Buffer help = {0};
    bool is_in_help = false;
    uint32_t first = line_at_offset(query, found->file, found->tag.offset).number;
    uint32_t last = line_at_offset(query, found->file, found->tag.end - 1).number;
    for (uint32_t number = first; number <= last; number++) {
        Line line = line_of_number(query, found->file, number);
        line.text = slice_trim_start(line.text, BLANKS);
        if (is_in_help)
            buffer_format(&help, "%s%.*s", help.length ? "\n" : "", SLICE_ARGUMENTS(line.text));
        is_in_help |= slice_is(line.text, "help") || slice_is(line.text, "---help---");
    }
    while (slice_ends_with(buffer_slice(&help), "\n"))
        buffer_set_length(&help, help.length - 1);
    return answer_take_text(query, &help).data;
}

bool find_extent(Query *query, const Hit *hit, Detail *extent)
{
    FoundTag found;
    if (!hit->is_by_name)
        return find_detail(query, hit, extent);
    if (!tag_at(query, hit->file, hit->offset, &found))
        return false;
    *extent = detail_of_tag(&found.tag);
    return true;
}

static bool find_detail_of_tag(Query *query, const Hit *hit, SymbolSummary *summary, Detail *detail)
{
    FoundTag found;
    if (!tag_at(query, hit->file, hit->offset, &found))
        return false;
    *detail = detail_of_tag(&found.tag);
    if (found.tag.kind == KIND_OPTION)
        summary->doc_comment = help_of_option(query, &found);
    if (syntax_of(hit->file->path, slice_of("")) == SYNTAX_C)
        return true;
    Slice line = slice_trim_start(line_at_offset(query, hit->file, hit->offset).text, BLANKS);
    if (!*summary->signature && line.length <= LONGEST_LINE_AS_SIGNATURE)
        summary->signature = arena_slice(&query->answers, line);
    return false;
}

/* Fills in what the summary still lacks from one definition or declaration. */
static void learn_from(Query *query, const Hit *hit, SymbolSummary *summary)
{
    Detail detail;
    if (!hit->file || !(hit->is_by_name ? find_detail_of_tag(query, hit, summary, &detail)
                                        : find_detail(query, hit, &detail)))
        return;
    take_numbers(query, &detail, summary);
    if (!*summary->signature)
        summary->signature =
            declaration_signature(query, hit->file, &detail, hit->length, summary->symbol->kind);
    if (!*summary->doc_comment)
        summary->doc_comment = declaration_doc_comment(query, hit->file, &detail);
}

static void describe(Query *query, SymbolEntry *entry, SymbolSummary *summary)
{
    Hit option = entry_option(query, entry);
    learn_from(query, &option, summary);
    Hit definition = hits_first(query, entry, ROLE_DEFINITION);
    learn_from(query, &definition, summary);

    Hits declarations = {0};
    if (summary->declarations && !*summary->doc_comment)
        hits_filter(query, &(Wanted){.entry = entry, .role_class = ROLE_DECLARATION}, 1,
                    (HitFilter){0}, (Paging){.limit = DECLARATIONS_READ}, &declarations);
    for (size_t i = 0; i < declarations.count && !*summary->doc_comment; i++)
        learn_from(query, &declarations.items[i], summary);
    vector_release(&declarations);
}

SymbolSummary summary_of_definition(Query *query, SymbolEntry *entry)
{
    SymbolSummary summary = {.symbol = &entry->symbol, .signature = "", .doc_comment = ""};
    Hit definition = hits_first(query, entry, ROLE_DEFINITION);
    learn_from(query, &definition, &summary);
    return summary;
}

bool query_description(Query *query, const Symbol *symbol, SymbolSummary *summary, Error *error)
{
    SymbolEntry *entry = entry_of(symbol);
    *summary = (SymbolSummary){
        .symbol = symbol,
        .signature = "",
        .doc_comment = "",
        .declarations = hits_count(query, entry, ROLE_DECLARATION),
        .overrides = count_related(query, entry, RELATION_OVERRIDES, FORWARD),
    };
    describe(query, entry, summary);
    SymbolEntry *type = type_behind(query, entry);
    if (type != entry) {
        SymbolSummary of_type = summary_of_definition(query, type);
        summary->has_size = of_type.has_size;
        summary->size_bits = of_type.size_bits;
    }
    return query_check(query, error);
}

static size_t count_uses_of_counterparts(Query *query, SymbolEntry *entry)
{
    Entries counterparts = {0};
    add_counterparts(query, entry, &counterparts);
    size_t uses = 0;
    vector_each (counterpart, &counterparts)
        uses += hits_count(query, *counterpart, ROLE_USE);
    vector_release(&counterparts);
    return uses;
}

bool query_summary(Query *query, const Symbol *symbol, SymbolSummary *summary, Error *error)
{
    if (!query_description(query, symbol, summary, error))
        return false;
    SymbolEntry *entry = entry_of(symbol);
    size_t more_uses = count_uses_of_counterparts(query, entry);
    Verdict verdict = more_uses ? (Verdict){0} : entry_verdict(query, entry);
    summary->unreferenced = verdict.unreferenced;
    summary->doubt = doubt_with_line(query, symbol, verdict.doubt);
    summary->place = entry_home(query, entry);
    summary->basis = entry->home_basis;
    summary->definitions = hits_count(query, entry, ROLE_DEFINITION);
    summary->uses = hits_count(query, entry, ROLE_USE) + more_uses;
    summary->derived = count_related(query, entry, RELATION_DERIVES, BACKWARD);
    summary->overriders = count_related(query, entry, RELATION_OVERRIDES, BACKWARD);
    if (summary->has_size)
        summary->bases = bases_read(query, type_behind(query, entry));
    query_cite(query, summary->place.path);
    return query_check(query, error);
}
