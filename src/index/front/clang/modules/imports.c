/* Which imports are active depends on macros, and the compiler cannot be asked before it has them.
 * So refscope's own preprocessor scans each unit, as it does to plan preludes. */
#include "index/front/clang/modules/modules.h"

#include "base/hash.h"

enum { DEEPEST_IMPORT = 1000 };

typedef struct {
    Modules *modules;
    const Job *job;
    TraceMark blank;
    Map unit_by_file; /* IN_PROGRESS until it has its place */
    unsigned depth;
} Importer;

#define IN_PROGRESS (NONE - 1)

static ModuleFile *know_file(Modules *modules, uint32_t file)
{
    vector_fill(&modules->files, file + 1, (ModuleFile){0});
    ModuleFile *known = &modules->files.items[file];
    if (!known->is_known) {
        known->is_known = true;
        known->text = preprocessor_text(modules->pp, file);
        module_lines_find(known->text, &known->lines);
    }
    return known;
}

static bool is_active(Modules *modules, uint32_t file, uint32_t offset)
{
    vector_each (span, &harvest_file(&modules->scanned, file)->active)
        if (offset >= span->start && offset < span->end)
            return true;
    return false;
}

static void note_files(Importer *importer, ModuleUnit *unit)
{
    const Trace *trace = &importer->modules->trace;
    vector_push(&unit->files, unit->file);
    for (size_t i = importer->blank.lookups; i < trace->lookups.count; i++)
        if (trace->lookups.items[i].found != NONE && !trace->lookups.items[i].only_asks)
            vector_push(&unit->files, trace->lookups.items[i].found);
    vector_sort_unique(&unit->files, compare_u32);
}

static bool mentions_export(const Trace *trace, const Macro *macro)
{
    Lexer lexer = lexer_start((Slice){trace->strings.items + macro->text, macro->length}, 0);
    for (Slice word; (word = lexer_take(&lexer)).length;)
        if (slice_is(word, "export"))
            return true;
    return false;
}

static void note_macros(Importer *importer, ModuleUnit *unit)
{
    const Trace *trace = &importer->modules->trace;
    for (size_t i = importer->blank.events; i < trace->events.count; i++) {
        const Event *event = &trace->events.items[i];
        if (event->kind != EVENT_DEFINE || event->macro == NONE)
            continue;
        const Macro *macro = &trace->macros.items[event->macro];
        unit->exports_by_macro |= macro->origin != ORIGIN_SYSTEM && mentions_export(trace, macro);
        if (macro->file != NONE && trace->defined.items[event->subject] == event->macro)
            vector_push(&unit->macros, (DefinedMacro){event->subject, macro->file});
    }
}

static void note_mentions(Modules *modules, ModuleUnit *unit, uint32_t file)
{
    const ModuleFile *known = know_file(modules, file);
    vector_each (line, &known->lines) {
        bool declares = line->kind == MODULE_LINE_DECLARATION && file == unit->file;
        if ((!declares && line->kind != MODULE_LINE_IMPORT) ||
            !is_active(modules, file, line->keyword))
            continue;
        const char *name = module_line_name(&modules->arena, known->text, line);
        if (*name == ':')
            name = arena_format(&modules->arena, "%.*s%s", SLICE_ARGUMENTS(unit->module), name);
        if (declares) {
            unit->module = (Slice){name, strcspn(name, ":")};
            unit->purview = line->end;
        }
        vector_push(&unit->mentions, (ModuleMention){*line, file, name, NONE});
    }
}

static void scan(Importer *importer, ModuleUnit *unit)
{
    Modules *modules = importer->modules;
    const ModuleSource *source = &unit->source;
    search_set_folders(preprocessor_search(modules->pp), &modules->trace, source->includes.items,
                       source->includes.count, &importer->job->dialect.system_folders);
    vector_each (flag, &source->macros)
        preprocessor_apply_flag(modules->pp, *flag, false);
    vector_each (header, &source->forced)
        preprocessor_scan_include(modules->pp, *header);
    preprocessor_scan_main(modules->pp, source->file);
    note_files(importer, unit);
    note_macros(importer, unit);
    note_mentions(modules, unit, unit->file);
    vector_each (file, &unit->files)
        if (*file != unit->file)
            note_mentions(modules, unit, *file);
    trace_rewind(&modules->trace, &importer->blank);
}

static size_t common_length(const char *left, const char *right)
{
    size_t folders = 0;
    for (size_t i = 0; left[i] && left[i] == right[i]; i++)
        folders = left[i] == '/' ? i : folders;
    return folders;
}

/* Two programs in one tree may each have a module of one name. Then one that is built wins, and
 * among those the nearest. */
static const ModuleSource *find_source(const Modules *modules, const char *name, const char *from)
{
    const ModuleSource *best = NULL;
    vector_each (source, &modules->sources) {
        if (!string_equal(source->name, name))
            continue;
        if (!best || source->has_command > best->has_command ||
            (source->has_command == best->has_command &&
             common_length(source->file, from) > common_length(best->file, from)))
            best = source;
    }
    return best;
}

static void complain(Modules *modules, const ModuleMention *mention, const char *complaint)
{
    if (modules->first_error)
        return;
    Slice text = modules->files.items[mention->file].text;
    size_t line = 1;
    size_t start = 0;
    for (size_t i = 0; i < mention->line.name; i++) {
        line += text.data[i] == '\n';
        start = text.data[i] == '\n' ? i + 1 : start;
    }
    modules->first_error = arena_format(&modules->arena, "%s:%zu:%zu: module '%s' %s",
                                        trace_index_path(&modules->trace, mention->file), line,
                                        mention->line.name - start + 1, mention->name, complaint);
}

static ModuleSource with_flags_of_job(const Job *job, const char *file)
{
    return (ModuleSource){
        .file = file, .macros = job->macros, .includes = job->includes, .forced = job->forced};
}

static uint32_t add_unit(Importer *importer, ModuleSource source);

static void import(Importer *importer, const ModuleUnit *unit, ModuleMention *mention)
{
    Modules *modules = importer->modules;
    const ModuleSource *source = find_source(modules, mention->name, unit->source.file);
    bool is_standard =
        string_equal(mention->name, "std") || string_equal(mention->name, "std.compat");
    if (!source && !is_standard) {
        complain(modules, mention, "is declared in none of the project's sources");
        return;
    }
    if (importer->depth == DEEPEST_IMPORT) {
        complain(modules, mention, "is imported more than 1000 deep");
        return;
    }
    const char *file = is_standard ? MODULES_STANDARD : source->file;
    uint32_t target = add_unit(importer, !is_standard && source->has_command
                                             ? *source
                                             : with_flags_of_job(importer->job, file));
    if (target == IN_PROGRESS)
        complain(modules, mention, "imports itself");
    else
        mention->target = target;
}

static uint32_t add_unit(Importer *importer, ModuleSource source)
{
    Modules *modules = importer->modules;
    ModuleUnit unit = {.source = source,
                       .file = trace_file(&modules->trace, &importer->job->tree, source.file)};
    if (map_has(&importer->unit_by_file, unit.file))
        return map_get(&importer->unit_by_file, unit.file);
    map_put(&importer->unit_by_file, unit.file, IN_PROGRESS);
    scan(importer, &unit);
    importer->depth++;
    /* An implementation unit imports its module's interface. */
    vector_each (mention, &unit.mentions)
        if (mention->line.kind == MODULE_LINE_IMPORT ||
            (!mention->line.is_exported && !strchr(mention->name, ':')))
            import(importer, &unit, mention);
    importer->depth--;
    map_put(&importer->unit_by_file, unit.file, (uint32_t)modules->units.count);
    vector_push(&modules->units, unit);
    return (uint32_t)modules->units.count - 1;
}

/* The job's own folders come first. */
static void join_flags(Modules *modules, const Job *job)
{
    modules->job = *job;
    modules->job.includes = modules->job.forced = (Strings){0};
    Map seen = {0};
    for (size_t i = modules->units.count; i-- > 0;)
        vector_each (flag, &modules->units.items[i].source.includes)
            if (map_add(&seen, hash_string(*flag)))
                vector_push(&modules->job.includes, *flag);
    map_release(&seen);
    vector_push(&modules->job.forced, MODULES_OPENING);
    vector_each (header, &job->forced)
        vector_push(&modules->job.forced, *header);
}

void modules_prepare(Modules *modules, const Job *job)
{
    module_sources_decode(&modules->sources, job->modules);
    modules->pp = preprocessor_create(&modules->trace, &job->tree, NULL, &modules->scanned);
    preprocessor_filter_texts(modules->pp, modules_filter_text, modules);
    preprocessor_define_built_ins(modules->pp, job->dialect.built_ins);
    Importer importer = {.modules = modules, .job = job, .blank = trace_mark(&modules->trace)};
    add_unit(&importer, with_flags_of_job(job, job->file));
    map_release(&importer.unit_by_file);
    modules->is_scanned = true;
    join_flags(modules, job);
    modules_write_opening(modules);
    modules_rewrite(modules);
}

void modules_release(Modules *modules)
{
    vector_each (unit, &modules->units) {
        vector_release(&unit->mentions);
        vector_release(&unit->files);
        vector_release(&unit->macros);
    }
    vector_each (file, &modules->files)
        vector_release(&file->lines);
    vector_release(&modules->units);
    vector_release(&modules->files);
    vector_release(&modules->job.includes);
    vector_release(&modules->job.forced);
    vector_release(&modules->texts);
    vector_release(&modules->renames);
    module_sources_release(&modules->sources);
    preprocessor_destroy(modules->pp);
    harvest_release(&modules->scanned);
    trace_release(&modules->trace);
    map_release(&modules->filtered);
    map_release(&modules->doubtful_names);
    buffer_release(&modules->opening);
    arena_release(&modules->arena);
}
