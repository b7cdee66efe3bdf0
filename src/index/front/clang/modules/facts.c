/* What modules add to a parse's facts, and take from them. */
#include "index/front/clang/modules/modules.h"

#include "base/hash.h"

bool modules_are_met(Preprocessor *pp, const Trace *trace, const Numbers *files)
{
    ModuleLines lines = {0};
    vector_each (file, files)
        if (trace->files.items[*file].in_tree && !lines.count)
            module_lines_find(preprocessor_text(pp, *file), &lines);
    bool are_met = lines.count > 0;
    vector_release(&lines);
    return are_met;
}

static uint32_t parsed_file(const Modules *modules, Trace *trace, uint32_t scanned_file)
{
    return trace_file(trace, &modules->job.tree, modules_path(modules, scanned_file));
}

void modules_list_purviews(const Modules *modules, Extractor *extractor)
{
    vector_each (unit, &modules->units)
        if (unit->module.length)
            vector_push(&extractor->purviews,
                        (Extent){parsed_file(modules, &extractor->record->trace, unit->file),
                                 unit->purview, NONE, .condition = hash_slice(unit->module)});
    extents_sort(&extractor->purviews);
}

/* The name leads to the module's declaration, and the word `import` to its file. */
static void add_mention(Modules *modules, const ModuleMention *mention, Harvest *harvest,
                        Trace *trace)
{
    const ModuleLine *line = &mention->line;
    bool imports = line->kind == MODULE_LINE_IMPORT;
    bool defines = !imports && (line->is_exported || strchr(mention->name, ':'));
    Symbol symbol = {hash_add_string(KIND_MODULE, mention->name), KIND_MODULE, 0, mention->name,
                     mention->name};
    harvest_symbol(harvest, symbol);
    Facts *facts = harvest_file(harvest, parsed_file(modules, trace, mention->file));
    vector_push(&facts->occurrences,
                (Occurrence){line->name, line->name_end - line->name,
                             defines ? ROLE_DEFINITION : ROLE_USE, .symbol = symbol.id});
    if (mention->target == NONE || !modules->units.items[mention->target].module.length)
        return;
    const char *path =
        trace_index_path(&modules->trace, modules->units.items[mention->target].file);
    vector_push(&facts->includes, (Include){line->keyword, strlen("import"), 0, path});
}

#define KEEP_INSTANTIATIONS(tag, Type, kind, name)                                                 \
    vector_keep_if(fact, &facts->name, trace->parts.items[fact->part].home == NONE);

static bool is_in_doubt(const Modules *modules, const Symbol *symbol)
{
    return !(symbol->flags & SYMBOL_LOCAL) && symbol->kind != KIND_METHOD &&
           symbol->kind != KIND_FIELD &&
           map_has(&modules->doubtful_names, hash_string(symbol->name));
}

/* An imported file's own parse says what it holds, and is never misled by its neighbours. */
static void keep_instantiations(const Modules *modules, Harvest *harvest, const Trace *trace,
                                uint32_t file)
{
    Facts *facts = harvest_file(harvest, file);
    FACT_KINDS(KEEP_INSTANTIATIONS)
    vector_keep_if(use, &facts->occurrences,
                   !is_in_doubt(modules, harvest_find_symbol(harvest, use->symbol)));
}

static bool is_in_memory(const Trace *trace, uint32_t file)
{
    const char *path = trace_disk_path(trace, file);
    return string_equal(path, MODULES_OPENING) || string_equal(path, MODULES_STANDARD);
}

void modules_finish_facts(Modules *modules, Harvest *harvest, Check *check)
{
    Trace *trace = &check->record->trace;
    vector_each (unit, &modules->units) {
        if (unit->source.has_command)
            keep_instantiations(modules, harvest, trace, parsed_file(modules, trace, unit->file));
        else
            vector_each (mention, &unit->mentions)
                add_mention(modules, mention, harvest, trace);
    }
    vector_keep_if(file, &check->files, !is_in_memory(trace, *file));
    vector_keep_if(found, &check->found_files, !is_in_memory(trace, found->file));
}
