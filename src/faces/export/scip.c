/* SCIP. Messages that follow one another merge, so the index is written as one for its metadata and
 * then one for each document. */
#include "faces/export/export.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "faces/export/scip_symbol.h"
#include "query/browse/outline.h"
#include "query/core/dump.h"
#include "query/core/results.h"
#include "scip.pb-c.h"
#include "text/file_language.h"
#include "text/markdown.h"
#include "text/url.h"
#include "text/utf8.h"

#include <stdio.h>
#include <unistd.h>

enum { SCIP_UTF8 = 1 };
enum {
    SCIP_DEFINITION = 0x1,
    SCIP_WRITE = 0x4,
    SCIP_READ = 0x8,
    SCIP_GENERATED = 0x10,
    SCIP_FORWARD_DEFINITION = 0x40,
};

typedef struct {
    Query *query;
    FILE *file;
    ExportTotals *totals;
    ScipSpeller speller;
    /* Of the document in the making. */
    Arena arena;
    const char *path;
    bool is_generated;
    VECTOR(Scip__Occurrence *) occurrences;
    VECTOR(Scip__SymbolInformation *) symbols;
    Map described;
    Outline outline;  /* without its symbols, which do not last */
    Map item_of_name; /* from name_key to an index in the outline */
} Scip;

static char *text_of(Scip *scip, Slice bytes)
{
    Buffer repaired = {0};
    utf8_add_repaired(&repaired, bytes);
    char *text = arena_slice(&scip->arena, buffer_slice(&repaired));
    buffer_release(&repaired);
    return text;
}

static void relate(Scip *scip, const Symbol *symbol, QuestionKind kind,
                   Scip__SymbolInformation *information)
{
    Results related = {0};
    Error ignored; /* A failure stays with the query. */
    query_ask(scip->query, &(Question){.kind = kind, .symbols = {.items = &symbol, .count = 1}},
              &related, &ignored);
    Map seen = {0};
    information->relationships = (Scip__Relationship **)arena_allocate(
        &scip->arena, related.count, sizeof(Scip__Relationship *));
    for (size_t i = 0; i < related.count; i++) {
        if (!map_add(&seen, related.items[i].symbol->id))
            continue;
        Scip__Relationship *relationship = arena_allocate(&scip->arena, 1, sizeof *relationship);
        scip__relationship__init(relationship);
        relationship->symbol = scip_spell(&scip->speller, related.items[i].symbol);
        relationship->is_implementation = true;
        relationship->is_reference = kind == ASK_OVERRIDES;
        information->relationships[information->n_relationships++] = relationship;
    }
    map_release(&seen);
}

static void add_documentation(Scip *scip, const SymbolSummary *summary,
                              Scip__SymbolInformation *information)
{
    Buffer texts[2] = {0};
    if (*summary->signature)
        markdown_add_code(&texts[0], "cpp", summary->signature);
    markdown_add_prose(&texts[1], summary->doc_comment);
    information->documentation =
        (char **)arena_allocate(&scip->arena, COUNT_OF(texts), sizeof(char *));
    for (Buffer *text = texts; text < texts + COUNT_OF(texts); text++) {
        if (text->length)
            information->documentation[information->n_documentation++] =
                text_of(scip, buffer_slice(text));
        buffer_release(text);
    }
}

static void describe(Scip *scip, const Symbol *symbol, char *spelled)
{
    static const uint8_t kinds[KIND_COUNT] = {
        [KIND_NAMESPACE] = 30,  [KIND_CLASS] = 7,
        [KIND_STRUCT] = 49,     [KIND_UNION] = 59,
        [KIND_ENUM] = 11,       [KIND_ENUMERATOR] = 12,
        [KIND_TYPEDEF] = 55,    [KIND_FUNCTION] = 17,
        [KIND_METHOD] = 26,     [KIND_CONSTRUCTOR] = 9,
        [KIND_DESTRUCTOR] = 26, [KIND_FIELD] = 15,
        [KIND_VARIABLE] = 61,   [KIND_PARAMETER] = 37,
        [KIND_MACRO] = 25,      [KIND_TEMPLATE_PARAMETER] = 58,
    };
    Scip__SymbolInformation *information = arena_allocate(&scip->arena, 1, sizeof *information);
    scip__symbol_information__init(information);
    information->symbol = spelled;
    information->kind = kinds[symbol->kind];
    information->display_name = text_of(scip, slice_of(symbol->name));
    vector_push(&scip->symbols, information);
    SymbolSummary summary;
    Error ignored; /* A failure stays with the query. */
    if ((symbol->flags & SYMBOL_LOCAL) ||
        !query_description(scip->query, symbol, &summary, &ignored))
        return;
    add_documentation(scip, &summary, information);
    relate(scip, symbol, summary.overrides ? ASK_OVERRIDES : ASK_BASES, information);
}

static void write_index(Scip *scip, const Scip__Index *index)
{
    size_t size = scip__index__get_packed_size(index);
    uint8_t *bytes = memory_allocate(size + 1, 1);
    scip->totals->bytes += fwrite(bytes, 1, scip__index__pack(index, bytes), scip->file);
    free(bytes);
}

static const char *language_of(const char *path)
{
    const FileLanguage *language = file_language(path);
    if (language)
        return language->name;
    return string_equal(path_extension(path), ".c") ? "C" : "CPP";
}

static uint64_t name_key(const Symbol *symbol, uint32_t line, uint32_t column)
{
    return hash_add_number(symbol->id, map_pair(line, column));
}

static void begin_document(Scip *scip, const char *path)
{
    scip->path = arena_string(&scip->arena, path);
    scip->is_generated = query_is_generated(scip->query, path);
    Error ignored; /* A failure stays with the query. */
    if (!query_outline(scip->query, path, 1, UINT32_MAX, &scip->outline, &ignored))
        return;
    for (uint32_t i = 0; i < scip->outline.count; i++) {
        const OutlineItem *item = &scip->outline.items[i];
        map_put(&scip->item_of_name, name_key(item->symbol, item->name.line, item->name.column), i);
    }
}

static void end_document(Scip *scip)
{
    if (scip->path && scip->occurrences.count) {
        Scip__Document document = SCIP__DOCUMENT__INIT;
        document.relative_path = text_of(scip, slice_of(scip->path));
        document.language = text_of(scip, slice_of(language_of(scip->path)));
        document.position_encoding = SCIP_UTF8;
        document.occurrences = scip->occurrences.items;
        document.n_occurrences = scip->occurrences.count;
        document.symbols = scip->symbols.items;
        document.n_symbols = scip->symbols.count;
        Scip__Index index = SCIP__INDEX__INIT;
        index.documents = &(Scip__Document *){&document};
        index.n_documents = 1;
        write_index(scip, &index);
    }
    vector_release(&scip->occurrences);
    vector_release(&scip->symbols);
    map_release(&scip->described);
    map_release(&scip->item_of_name);
    arena_release(&scip->arena);
}

static int32_t roles_of(const Scip *scip, uint32_t roles)
{
    return (roles & ROLE_DEFINITION ? SCIP_DEFINITION : 0) |
           (roles & ROLE_DECLARATION ? SCIP_FORWARD_DEFINITION : 0) |
           (roles & ROLE_READ ? SCIP_READ : 0) | (roles & ROLE_WRITE ? SCIP_WRITE : 0) |
           (scip->is_generated ? SCIP_GENERATED : 0);
}

/* A definition's enclosing range is all its text, which must hold the name. */
static void enclose(Scip *scip, const Fact *fact, Scip__Occurrence *occurrence)
{
    uint32_t index =
        map_get(&scip->item_of_name, name_key(fact->subject.symbol, fact->line, fact->column));
    if (index == NONE)
        return;
    Position start = scip->outline.items[index].start;
    Position end = scip->outline.items[index].end;
    if (map_pair(start.line, start.column) > map_pair(fact->line, fact->column) ||
        map_pair(end.line, end.column) < map_pair(fact->line, fact->column + fact->length))
        return;
    const int32_t range[] = {(int32_t)start.line - 1, (int32_t)start.column - 1,
                             (int32_t)end.line - 1, (int32_t)end.column - 1};
    occurrence->enclosing_range = arena_copy(&scip->arena, range, COUNT_OF(range), sizeof *range);
    occurrence->n_enclosing_range = COUNT_OF(range);
}

/* A document must lie under the root, which a build folder with an @ does not. */
static void take_fact(void *context, const char *path, const Fact *fact)
{
    Scip *scip = context;
    if (fact->kind != FACT_OCCURRENCE ||
        ((fact->roles & (ROLE_IMPLICIT | ROLE_EXPANDED)) && fact->roles != ROLE_PASTED_DEFINITION))
        return;
    if (!scip->path || !string_equal(scip->path, path)) {
        end_document(scip);
        begin_document(scip, path);
    }
    vector_each (build, &query_tree(scip->query)->builds)
        if (path_under(build->name, path))
            return;
    const int32_t range[] = {(int32_t)fact->line - 1, (int32_t)fact->column - 1,
                             (int32_t)(fact->column - 1 + fact->length)};
    Scip__Occurrence *occurrence = arena_allocate(&scip->arena, 1, sizeof *occurrence);
    scip__occurrence__init(occurrence);
    occurrence->range = arena_copy(&scip->arena, range, COUNT_OF(range), sizeof *range);
    occurrence->n_range = COUNT_OF(range);
    occurrence->symbol = scip_spell(&scip->speller, fact->subject.symbol);
    occurrence->symbol_roles = roles_of(scip, fact->roles);
    if (fact->roles & ROLE_DEFINITION)
        enclose(scip, fact, occurrence);
    vector_push(&scip->occurrences, occurrence);
    if ((fact->roles & (ROLE_DEFINITION | ROLE_DECLARATION)) &&
        map_add(&scip->described, fact->subject.symbol->id))
        describe(scip, fact->subject.symbol, occurrence->symbol);
}

static bool can_go_on(void *context)
{
    return !ferror(((Scip *)context)->file);
}

static void write_metadata(Scip *scip)
{
    Buffer root = {0};
    buffer_add_string(&root, "file://");
    url_add_escaped(&root, query_tree(scip->query)->root, "/-._~");
    Scip__ToolInfo tool = SCIP__TOOL_INFO__INIT;
    tool.name = text_of(scip, slice_of("refscope"));
    tool.version = text_of(scip, slice_of(REFSCOPE_VERSION));
    Scip__Metadata metadata = SCIP__METADATA__INIT;
    metadata.tool_info = &tool;
    metadata.project_root = root.data;
    metadata.text_document_encoding = SCIP_UTF8;
    Scip__Index index = SCIP__INDEX__INIT;
    index.metadata = &metadata;
    write_index(scip, &index);
    buffer_release(&root);
}

static bool write_all(Scip *scip, Error *error)
{
    if (!query_begin(scip->query, error))
        return false;
    write_metadata(scip);
    FactVisitor visitor = {take_fact, can_go_on, scip, .wants_only_names = true};
    bool is_read = query_dump(scip->query, false, &visitor, error);
    end_document(scip);
    scip_speller_release(&scip->speller);
    query_end(scip->query);
    return is_read;
}

bool export_scip(Query *query, const char *output, ExportTotals *totals, Error *error)
{
    if (!export_may_replace(output, OUTPUT_SCIP, error))
        return false;
    Buffer draft = {0};
    buffer_format(&draft, "%s.%d.draft", output, (int)getpid());
    Scip scip = {.query = query,
                 .file = fopen(draft.data, "wbxe"),
                 .totals = totals,
                 .speller.query = query};
    *totals = (ExportTotals){.files = 1};
    bool is_well =
        scip.file ? write_all(&scip, error) : error_set_system(error, "cannot write %s", output);
    if (scip.file) {
        bool is_whole = !ferror(scip.file);
        is_whole = fclose(scip.file) == 0 && is_whole;
        is_well = is_well && ((is_whole && rename(draft.data, output) == 0) ||
                              error_set_system(error, "cannot write %s", output));
        if (!is_well)
            unlink(draft.data);
    }
    buffer_release(&draft);
    return is_well;
}
