/* A TableGen record: where it was made, its encoding, its resolved fields, and what it generated.
 */
#include "base/path.h"
#include "pages/parts/encoding.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "pages/parts/origins.h"
#include "pages/parts/table_links.h"
#include "query/origins/record.h"

#include <ctype.h>

/* Each name in a value costs a look into the index. */
enum { MOST_LOOKUPS = 2000 };

static size_t token_length(const char *text)
{
    size_t length = *text == '$';
    if (*text == '"')
        return 1 + strcspn(text + 1, "\"") + (strchr(text + 1, '"') != NULL);
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return MAX(length, 1);
}

/* The records that it names become links. */
static bool write_value(const Page *page, uint64_t root, const char *value, size_t *lookups)
{
    bool is_prose = *value == '"' || string_starts_with(value, "[{");
    while (*value && !is_prose && *lookups < MOST_LOOKUPS) {
        Slice token = {value, token_length(value)};
        Provenance named = {0};
        if (isalpha((unsigned char)*value) || *value == '_') {
            ++*lookups;
            if (!query_record_origin(page->query, root, arena_slice(page->arena, token), &named,
                                     page->error))
                return false;
        }
        if (named.record.name)
            origin_write_record(page, named.record);
        else
            html(page->out, "%.*s", SLICE_ARGUMENTS(token));
        value += token.length;
    }
    html(page->out, "%s", value);
    return true;
}

static void write_ranges(const Page *page, const RecordField *field)
{
    if (field->is_constant)
        html(page->out, "%s\n", field->value);
    vector_each (range, &field->encoding) {
        html(page->out, "%s%s{%s} = %s", range == field->encoding.items ? "" : "\n", field->name,
             bit_span_text(range->high, range->low).text, range->value);
        if (range->source)
            html(page->out, " <small>%s</small>", range->source);
    }
}

static void write_parts(const Page *page, BitRanges parts)
{
    Buffer text = {0};
    bit_ranges_add_parts(parts, " | ", &text);
    if (text.length)
        html(page->out, " = %s", buffer_string(&text));
    buffer_release(&text);
}

static bool write_field(const Page *page, uint64_t root, const RecordField *field, size_t *lookups)
{
    html(page->out, "<tr><td>%s</td><td>%s</td><td>", field->name, field->type);
    if (field->encoding.count)
        write_ranges(page, field);
    else if (!write_value(page, root, field->value, lookups))
        return false;
    write_parts(page, field->parts);
    html(page->out, "</td><td>");
    if (field->place.path)
        link_short_place(page, field->place);
    html(page->out, "</td></tr>\n");
    return true;
}

static bool write_fields(const Page *page, const TablegenRecord *record)
{
    size_t lookups = 0;
    html(page->out, "<section id=\"fields\">\n");
    listing_write_heading(page, "Fields", record->field_count);
    html(page->out, "<table class=\"grid record\" translate=\"no\">\n<thead><tr><th>Field</th>"
                    "<th>Type</th><th>Value</th><th>Set at</th></tr></thead>\n");
    for (size_t i = 0; i < record->field_count; i++) {
        const RecordField *field = &record->fields[i];
        if (i > 0 && field->is_own != field[-1].is_own)
            html(page->out, "</tbody>\n");
        if (i == 0 || field->is_own != field[-1].is_own)
            html(page->out, "<tbody><tr><th colspan=\"4\" scope=\"rowgroup\">Set by %s</th></tr>\n",
                 field->is_own ? "the target" : "shared classes");
        if (!write_field(page, record->origin.record.root, field, &lookups))
            return false;
    }
    html(page->out, "</tbody></table>\n</section>\n");
    return true;
}

static void write_encodings(const Page *page, const TablegenRecord *record)
{
    bool is_open = false;
    for (size_t i = 0; i < record->field_count; i++) {
        if (record->fields[i].encoding.count && !is_open) {
            html(page->out, "<section id=\"encoding\">\n");
            listing_write_heading(page, "Encoding", NO_COUNT);
            is_open = true;
        }
        encoding_write(page, record->fields[i].name, record->fields[i].encoding);
    }
    if (is_open)
        html(page->out, "</section>\n");
}

/* The nearest first. */
static void write_classes(const Page *page, const TablegenRecord *record)
{
    html(page->out, "<section id=\"superclasses\">\n");
    listing_write_heading(page, "Superclasses", record->class_count);
    html(page->out, "<ul class=\"record-names\" translate=\"no\">");
    for (size_t i = record->class_count; i-- > 0;) {
        const RecordClass *base = &record->classes[i];
        html(page->out, "<li>");
        if (base->place.path)
            link_text(page, NULL, address_of_source(base->place.path, base->place.line),
                      base->name);
        else
            html(page->out, "%s", base->name);
        if (base->is_direct)
            html(page->out, " <small>direct</small>");
        html(page->out, "</li>");
    }
    html(page->out, "</ul>\n</section>\n");
}

static void write_summary(const Page *page, const Provenance *origin)
{
    html(page->out, "<div class=\"summary\">\n<h1>%s <small>record</small></h1>\n",
         origin->record.name);
    html(page->out, "<dl>");
    for (size_t i = 0; i < origin->step_count; i++) {
        html(page->out, "<div><dt>%s</dt><dd>", i ? "defm" : "def");
        link_short_place(page, origin->steps[i]);
        html(page->out, "</dd></div>");
    }
    html(page->out, "<div><dt>Root</dt><dd>");
    link_text(page, NULL, address_of_source(origin->record.root_path, 0),
              path_name(origin->record.root_path));
    html(page->out, "</dd></div></dl>\n</div>\n");
}

PageOutcome page_record(const Page *page, const Address *address)
{
    TablegenRecord record;
    if (!address->text)
        return PAGE_MISSING;
    if (!query_record(page->query, address->symbol, address->text, &record, page->error))
        return PAGE_FAILED;
    const Provenance *origin = &record.origin;
    if (!origin->record.name)
        return PAGE_MISSING;

    frame_open(page, (PageFrame){.title = origin->record.name,
                                 .path = origin->step_count ? origin->steps[0].path
                                                            : origin->record.root_path,
                                 .path_is_file = true});
    write_summary(page, origin);
    if (record.class_count > 0)
        write_classes(page, &record);
    write_encodings(page, &record);
    SymbolList generated;
    if (!query_generated_by(page->query, (RecordNames){&origin->record, 1}, &generated,
                            page->error) ||
        !table_leads_write(page, generated) ||
        (record.field_count > 0 && !write_fields(page, &record)) ||
        !origin_write_generated(page, generated))
        return PAGE_FAILED;
    frame_close(page);
    return PAGE_WRITTEN;
}
