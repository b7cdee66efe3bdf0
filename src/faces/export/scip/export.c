/* Writes the SCIP file. Protobuf messages that follow one another merge, so it is written as one
 * message for the metadata and then one for each document. */
#include "faces/export/export.h"

#include "base/hash.h"
#include "faces/export/scip/scip.h"
#include "text/url.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    Scip scip;
    FILE *file;
    ExportTotals *totals;
} Writer;

static void write_message(Writer *writer, const Scip__Index *index)
{
    uint8_t *bytes = memory_allocate(scip__index__get_packed_size(index) + 1, 1);
    writer->totals->bytes += fwrite(bytes, 1, scip__index__pack(index, bytes), writer->file);
    free(bytes);
}

static void write_metadata(Writer *writer)
{
    Buffer root = {0};
    buffer_add_string(&root, "file://");
    url_add_escaped(&root, query_tree(writer->scip.query)->root, "/-._~");
    Scip__ToolInfo tool = SCIP__TOOL_INFO__INIT;
    tool.name = (char[]){"refscope"};
    tool.version = (char[]){REFSCOPE_VERSION};
    Scip__Metadata metadata = SCIP__METADATA__INIT;
    metadata.tool_info = &tool;
    metadata.project_root = root.data;
    metadata.text_document_encoding = SCIP_UTF8;
    Scip__Index index = SCIP__INDEX__INIT;
    index.metadata = &metadata;
    write_message(writer, &index);
    buffer_release(&root);
}

/* With it go the external symbols that it is the first to name. */
static void write_document(Writer *writer)
{
    Scip__Document *document = scip_make_document(&writer->scip);
    if (document) {
        Scip__Index index = SCIP__INDEX__INIT;
        index.documents = &document;
        index.n_documents = 1;
        index.external_symbols = writer->scip.external.items;
        index.n_external_symbols = writer->scip.external.count;
        write_message(writer, &index);
    }
    scip_end_document(&writer->scip);
}

static void take_fact(void *context, const char *path, const Fact *fact)
{
    Writer *writer = context;
    Scip *scip = &writer->scip;
    if (!scip_takes(scip, path, fact))
        return;
    if (!scip->path || !string_equal(scip->path, path)) {
        write_document(writer);
        scip->path = arena_string(&scip->arena, path);
        scip->document = hash_string(path);
    }
    const Symbol *symbol = fact->subject.symbol;
    vector_push(&scip->names, (ScipName){fact->line, fact->column, fact->length, fact->roles,
                                         symbol->id, symbol->kind == KIND_MACRO});
}

static bool can_go_on(void *context)
{
    return !ferror(((Writer *)context)->file);
}

static bool write_all(Writer *writer, Error *error)
{
    Query *query = writer->scip.query;
    if (!query_begin(query, error))
        return false;
    write_metadata(writer);
    FactVisitor visitor = {take_fact, can_go_on, writer, .wants_only_names = true};
    bool is_read = scip_survey(&writer->scip, error) && query_dump(query, false, &visitor, error);
    write_document(writer);
    is_read = is_read && query_check(query, error);
    scip_forget_symbols(&writer->scip);
    query_end(query);
    return is_read;
}

bool export_scip(Query *query, const char *output, ExportTotals *totals, Error *error)
{
    if (!export_may_replace(output, OUTPUT_SCIP, error))
        return false;
    Buffer draft = {0};
    buffer_format(&draft, "%s.%d.draft", output, (int)getpid());
    Writer writer = {.scip.query = query, .file = fopen(draft.data, "wbxe"), .totals = totals};
    *totals = (ExportTotals){.files = 1};
    bool is_well = writer.file ? write_all(&writer, error)
                               : error_set_system(error, "cannot write %s", output);
    if (writer.file) {
        bool is_whole = !ferror(writer.file);
        is_whole = fclose(writer.file) == 0 && is_whole;
        is_well = is_well && ((is_whole && rename(draft.data, output) == 0) ||
                              error_set_system(error, "cannot write %s", output));
        if (!is_well)
            unlink(draft.data);
    }
    buffer_release(&draft);
    return is_well;
}
