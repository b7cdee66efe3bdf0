/* The output has sections under headings of dashes. In those of classes and records an entry is:
 *
 *     NAME  |file.td:LINE|
 *       Defm sequence: |outermost.td:LINE| |innermost.td:LINE|
 *       Superclasses: (Indirect) Direct
 *       Fields:
 *         TYPE NAME = VALUE  |file.td:LINE|
 *
 * A value is printed raw, so a field runs on until a line ends with a place. */
#include "index/front/tablegen/records.h"

#include "base/path.h"
#include "index/front/tablegen/records_packer.h"
#include "text/lexer.h"
#include "text/lines.h"
#include "text/printed_bits.h"

enum { LONGEST_ENTRY = 64 << 20, LONGEST_VALUE = 64 << 10, LONGEST_QUOTE = 60 };

typedef enum { BEFORE_TITLE, IN_OTHER_SECTION, IN_CLASSES, IN_RECORDS, AFTER_RECORDS } Section;

typedef struct {
    RecordSource source;
    uint32_t namesake; /* another with the same last part, or NONE */
    Numbers lines;     /* once they are needed */
} KnownSource;

struct RecordParser {
    RecordPacker packer;
    VECTOR(KnownSource) sources;
    Map source_by_name;

    Section section;
    Buffer pending;   /* the unfinished line, after the earlier lines of its field */
    size_t last_line; /* where the unfinished one starts */
    bool is_in_code;
    size_t promised, records;

    Arena scratch; /* for the entry being read */
    RecordHead head;
    const char *superclasses;
};

RecordParser *records_start(uint64_t root, const RecordSource *sources, size_t count, Facts *facts)
{
    RecordParser *parser = memory_allocate(1, sizeof *parser);
    parser->packer.root = root;
    parser->packer.facts = facts;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t name = hash_string(path_name(sources[i].path));
        vector_push(&parser->sources,
                    (KnownSource){.source = sources[i],
                                  .namesake = map_get(&parser->source_by_name, name)});
        map_put(&parser->source_by_name, name, i);
    }
    return parser;
}

void records_destroy(RecordParser *parser)
{
    packer_release(&parser->packer);
    vector_each (source, &parser->sources)
        vector_release(&source->lines);
    vector_release(&parser->sources);
    vector_release(&parser->head.places);
    map_release(&parser->source_by_name);
    buffer_release(&parser->pending);
    arena_release(&parser->scratch);
    free(parser);
}

/* The text's length if it is not there. */
static size_t find(Slice text, const char *part)
{
    const char *found = memmem(text.data, text.length, part, strlen(part));
    return found ? (size_t)(found - text.data) : text.length;
}

static bool line_has(KnownSource *known, uint32_t line, const char *word)
{
    if (!known->lines.count)
        lines_find(known->source.text, &known->lines);
    if (line == 0 || line >= known->lines.count)
        return false;
    Slice text =
        slice_range(known->source.text, known->lines.items[line - 1], known->lines.items[line]);
    return find(text, word) < text.length;
}

/* `text` is "file.td:LINE". Among files of one name, it is the only one with `word` on that line.
 */
static RecordPlace place_of(RecordParser *parser, Slice text, const char *word)
{
    const char *colon = memrchr(text.data, ':', text.length);
    RecordPlace place = {.path = ""};
    if (!colon)
        return place;
    /* A bar follows, which ends the number. */
    unsigned long line = strtoul(colon + 1, NULL, 10);
    place.line = (uint32_t)MIN(line, UINT32_MAX);
    uint32_t first = map_get(&parser->source_by_name,
                             hash_slice((Slice){text.data, (size_t)(colon - text.data)}));
    size_t fitting = 0;
    for (uint32_t at = first; at != NONE; at = parser->sources.items[at].namesake) {
        KnownSource *known = &parser->sources.items[at];
        if ((at == first && known->namesake == NONE) || line_has(known, place.line, word))
            place.path = fitting++ ? "" : known->source.path;
    }
    return place;
}

/* Takes `gap` and "|place|" off the end of `text`. */
static bool cut_place(Slice *text, const char *gap, Slice *place)
{
    if (!slice_ends_with(*text, "|"))
        return false;
    const char *bar = memrchr(text->data, '|', text->length - 1);
    if (!bar)
        return false;
    Slice before = {text->data, (size_t)(bar - text->data)};
    *place = slice_range(*text, before.length + 1, text->length - 1);
    if (!slice_ends_with(before, gap) || find(*place, ":") == place->length)
        return false;
    *text = slice_range(before, 0, before.length - strlen(gap));
    return true;
}

static void end_entry(RecordParser *parser)
{
    if (parser->head.name && parser->section == IN_CLASSES) {
        packer_add_class(&parser->packer, &parser->head);
    } else if (parser->head.name) {
        packer_add_record(&parser->packer, parser->head, parser->superclasses);
        parser->records++;
    }
    parser->head.name = NULL;
    parser->head.places.count = 0;
    arena_release(&parser->scratch);
}

static bool read_head(RecordParser *parser, Slice line)
{
    Slice place;
    if (!cut_place(&line, "  ", &place))
        return false;
    end_entry(parser);
    parser->head.name = arena_slice(&parser->scratch, line);
    parser->superclasses = "";
    vector_push(&parser->head.places,
                place_of(parser, place, parser->section == IN_CLASSES ? "class" : "def"));
    return true;
}

/* Some versions end the sequence with the `def` itself. */
static void read_sequence(RecordParser *parser, Slice line)
{
    for (Slice text; cut_place(&line, " ", &text);) {
        RecordPlace place = place_of(parser, text, "def");
        RecordPlace last = vector_last(&parser->head.places);
        if (place.line != last.line || !string_equal(place.path, last.path))
            vector_push(&parser->head.places, place);
    }
}

/* Whether a field ends here, whose last line starts at `last_line`. It does not read the lines
 * between, so a field of many takes linear time. */
static bool ends_field(Slice field, size_t last_line, bool is_code)
{
    Slice line = slice_range(field, last_line, field.length);
    Slice place;
    return cut_place(&line, "  ", &place) && (!is_code || slice_ends_with(line, "}]"));
}

static bool opens_code(Slice line)
{
    return slice_starts_with(line, "    code ") &&
           slice_starts_with(slice_range(line, find(line, " = "), line.length), " = [{");
}

/* `line` is without its place. */
static StoredField split_field(RecordParser *parser, Slice line, Slice place)
{
    size_t equals = find(line, " = ");
    Slice value = slice_range(line, equals + strlen(" = "), line.length);
    char *type = arena_slice(&parser->scratch, slice_range(line, strlen("    "), equals));
    char *space = strrchr(type, ' ');
    StoredField field = {.type = space ? type : "", .name = space ? space + 1 : type};
    if (space)
        *space = '\0';
    field.value = arena_format(&parser->scratch, "%.*s%s", (int)MIN(value.length, LONGEST_VALUE),
                               value.data, value.length > LONGEST_VALUE ? " …" : "");
    field.place = place_of(parser, place, field.name);
    return field;
}

/* The name of a template argument has its class and a colon in front. */
static bool names_an_argument(const char *value)
{
    if (*value == '"' || string_starts_with(value, "[{"))
        return false;
    for (const char *colon = value; (colon = strchr(colon, ':')); colon++)
        if (colon > value && is_word_byte(colon[-1]) && is_word_byte(colon[1]) && colon[1] != '$')
            return true;
    return false;
}

static void keep_if_layout(RecordParser *parser, StoredField field)
{
    bool has_sources = type_is_bits(field.type) && field.value[strspn(field.value, "{01?, }")];
    if (strchr(field.name, ':') || !(has_sources || names_an_argument(field.value)))
        return;
    field.value = has_sources ? field.value : "";
    packer_add_layout(&parser->packer, &field);
}

/* False if the field goes on. */
static bool read_field(RecordParser *parser, Slice line)
{
    if (!parser->last_line)
        parser->is_in_code = opens_code(line);
    if (!ends_field(line, parser->last_line, parser->is_in_code))
        return false;
    uint64_t hash = hash_slice(line);
    bool is_in_record = parser->section == IN_RECORDS;
    Slice place;
    if ((is_in_record && packer_repeat_field(&parser->packer, hash)) ||
        !cut_place(&line, "  ", &place))
        return true;
    StoredField field = split_field(parser, line, place);
    if (is_in_record)
        packer_add_field(&parser->packer, hash, &field);
    else
        keep_if_layout(parser, field);
    return true;
}

static void read_heading(RecordParser *parser, Slice line)
{
    end_entry(parser);
    size_t records = find(line, "- Records (");
    if (parser->section == IN_RECORDS) {
        parser->section = AFTER_RECORDS;
    } else if (records < line.length) {
        parser->section = IN_RECORDS;
        parser->promised = strtoul(line.data + records + strlen("- Records ("), NULL, 10);
    } else {
        parser->section = find(line, "- Classes (") < line.length ? IN_CLASSES : IN_OTHER_SECTION;
    }
}

typedef enum { LINE_READ, LINE_GOES_ON, LINE_WRONG } LineOutcome;

static LineOutcome read_entry_line(RecordParser *parser, Slice line)
{
    static const char superclasses[] = "  Superclasses: ";
    if (!slice_starts_with(line, "  "))
        return read_head(parser, line) || parser->section == IN_CLASSES ? LINE_READ : LINE_WRONG;
    if (!parser->head.name)
        return LINE_WRONG;
    if (slice_starts_with(line, "    "))
        return read_field(parser, line) ? LINE_READ : LINE_GOES_ON;
    if (slice_starts_with(line, "  Defm sequence:"))
        read_sequence(parser, line);
    else if (slice_starts_with(line, superclasses) && !slice_is(line, "  Superclasses: (none)"))
        parser->superclasses =
            arena_slice(&parser->scratch, slice_range(line, strlen(superclasses), line.length));
    return LINE_READ;
}

static LineOutcome read_line(RecordParser *parser, Slice line)
{
    if (line.length == 0 || parser->section == AFTER_RECORDS)
        return LINE_READ;
    if (parser->section == BEFORE_TITLE) {
        parser->section = IN_OTHER_SECTION;
        return slice_starts_with(line, "DETAILED RECORDS") ? LINE_READ : LINE_WRONG;
    }
    if (slice_starts_with(line, "-------------------- "))
        read_heading(parser, line);
    else if (parser->section != IN_OTHER_SECTION)
        return read_entry_line(parser, line);
    return LINE_READ;
}

bool records_feed(RecordParser *parser, Slice bytes, Error *error)
{
    Buffer *pending = &parser->pending;
    while (bytes.length > 0) {
        const char *end = memchr(bytes.data, '\n', bytes.length);
        size_t length = end ? (size_t)(end - bytes.data) : bytes.length;
        buffer_add(pending, bytes.data, length);
        bytes = slice_range(bytes, length + 1, bytes.length);
        if (pending->length > LONGEST_ENTRY)
            return error_set(error, "its output is not a list of records: an entry has no end");
        if (!end)
            break;
        Slice line = buffer_slice(pending);
        LineOutcome outcome = read_line(parser, line);
        if (outcome == LINE_WRONG)
            return error_set(error, "its output is not a list of records, at '%.*s'",
                             (int)MIN(line.length, LONGEST_QUOTE), line.data);
        if (outcome == LINE_GOES_ON)
            buffer_add_byte(pending, '\n');
        else
            buffer_set_length(pending, 0);
        parser->last_line = pending->length;
    }
    return true;
}

bool records_finish(RecordParser *parser, Error *error)
{
    end_entry(parser);
    if (parser->section < IN_RECORDS)
        return error_set(error, "its output is not a list of records");
    if (parser->records != parser->promised || parser->pending.length > 0)
        return error_set(error, "its output breaks off, with %zu of %zu records", parser->records,
                         parser->promised);
    packer_finish(&parser->packer);
    return true;
}
