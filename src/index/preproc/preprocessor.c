/* Creates and destroys a preprocessor, starts its runs, and keeps the texts of the files that it
 * has read. */
#include "index/preproc/state.h"

#include "base/hash.h"
#include "base/path.h"

/* A scan has no time-out. With a guide the compiler has mostly done the
 * same work already, so only what one expansion holds in memory is bounded. */
enum {
    MOST_SCANNED_STEPS = 1 << 24,
    MOST_SCANNED_EXPANSION = 1 << 21,
    MOST_GUIDED_EXPANSION = 1 << 25,
};

void guide_release(Guide *guide)
{
    vector_each (visit, guide) {
        vector_release(&visit->includes);
        vector_release(&visit->skipped);
        vector_release(&visit->parts);
    }
    vector_release(guide);
}

Preprocessor *preprocessor_create(Trace *trace, const Tree *tree, Guide *guide, Harvest *harvest)
{
    Preprocessor *pp = memory_allocate(1, sizeof *pp);
    *pp = (Preprocessor){
        .expander = {&pp_expander_host, &trace->defined,
                     .most_expanded = guide ? MOST_GUIDED_EXPANSION : MOST_SCANNED_EXPANSION},
        .trace = trace,
        .tree = tree,
        .search.tree = guide ? tree : NULL,
        .guide = guide,
        .harvest = harvest,
        .main_file = NONE,
        .part = NONE,
        .counter_name = NONE,
        .epoch = 1,
        .most_steps = MOST_SCANNED_STEPS};
    return pp;
}

void preprocessor_destroy(Preprocessor *pp)
{
    if (!pp)
        return;
    vector_each (file, &pp->files)
        if (*file)
            source_close(&(*file)->source);
    expander_release(&pp->expander);
    pp_release_calls(pp);
    search_release(&pp->search);
    pp_release_words(pp);
    pp_release_scripts(pp);
    map_release(&pp->variation.names);
    vector_release(&pp->variation.text_uses);
    vector_release(&pp->embed_folders);
    vector_release(&pp->embeds.users);
    vector_release(&pp->embeds.found);
    arena_release(&pp->arena);
    vector_release(&pp->files);
    vector_release(&pp->known);
    map_release(&pp->macro_by_text);
    chains_release(&pp->macros_by_file);
    map_release(&pp->sorted_by_file);
    vector_release(&pp->sorted);
    vector_release(&pp->places);
    map_release(&pp->harvested_uses);
    map_release(&pp->file_by_opened);
    map_release(&pp->folder_by_opened);
    buffer_release(&pp->scratch);
    vector_release(&pp->frames);
    vector_release(&pp->regions);
    vector_release(&pp->braces);
    vector_release(&pp->branches);
    vector_release(&pp->pushed);
    map_release(&pp->push_by_name);
    vector_release(&pp->watched);
    vector_release(&pp->noted);
    free(pp);
}

HeaderSearch *preprocessor_search(Preprocessor *pp)
{
    return &pp->search;
}

void preprocessor_filter_texts(Preprocessor *pp, TextFilter *filter, void *data)
{
    pp->filter = filter;
    pp->filter_data = data;
}

void preprocessor_trace_uses(Preprocessor *pp)
{
    pp->traces_uses = true;
}

void preprocessor_limit_steps(Preprocessor *pp, size_t steps)
{
    pp->expander.most_expanded = pp->most_steps = steps;
}

const char *preprocessor_refusal(const Preprocessor *pp)
{
    return pp->refusal;
}

void pp_refuse(Preprocessor *pp, const char *cause)
{
    pp->is_broken = true;
    if (pp->refusal)
        return;
    uint32_t file = pp->frames.count ? vector_last(&pp->frames).file : pp->main_file;
    pp->refusal =
        file == NONE ? cause
                     : arena_format(&pp->arena, "%s: %s", trace_index_path(pp->trace, file), cause);
}

uint32_t preprocessor_packing_name(const Preprocessor *pp)
{
    return pp->packing_name;
}

void pp_add_event(Preprocessor *pp, EventKind kind, uint32_t subject, uint32_t macro)
{
    bool in_tree = !pp->frames.count || vector_last(&pp->frames).in_tree;
    vector_push(&pp->trace->events, (Event){subject, macro, (uint8_t)kind, USE_FULL, in_tree});
}

PpToken pp_token(Preprocessor *pp, Slice text, Token token, uint32_t file)
{
    Slice spelling = token_text(text, token);
    return (PpToken){.text = spelling.data,
                     .length = token.length,
                     .name = token.kind == TOKEN_WORD ? trace_name(pp->trace, spelling) : NONE,
                     .file = file,
                     .offset = token.offset,
                     .owner = NONE,
                     .kind = token.kind & 7U};
}

static OpenFile *read_file(Preprocessor *pp, uint32_t file)
{
    while (pp->files.count <= file)
        vector_push(&pp->files, NULL);
    if (!pp->files.items[file])
        pp->files.items[file] = arena_allocate(&pp->arena, 1, sizeof(OpenFile));
    OpenFile *open = pp->files.items[file];
    if (open->has_text)
        return open;
    open->has_text = true;
    TraceFile *known = &pp->trace->files.items[file];
    const char *path = trace_name_text(pp->trace, known->path);
    Error ignored; /* The compiler reports it, with the place that includes the file. */
    if (!file_read(path, FILE_SIZE_LIMIT, &open->source.text, &ignored))
        buffer_release(&open->source.text);
    else if (!known->hash)
        known->hash = hash_slice(source_text(&open->source));
    if (pp->filter)
        pp->filter(pp->filter_data, path, &open->source.text);
    pp->text_held += open->source.text.length;
    return open;
}

OpenFile *pp_open(Preprocessor *pp, uint32_t file)
{
    OpenFile *open = read_file(pp, file);
    if (!open->has_directives) {
        source_find_directives(&open->source);
        open->has_directives = true;
        /* A text that is read again after a trim keeps its stretches, and so defines the macros
         * that the scripts know. Only a file that was edited meanwhile gets new ones. */
        if (!open->stretches || open->trimmed_text != hash_slice(source_text(&open->source)))
            open->stretches = arena_allocate(&pp->arena, open->source.directives.count + 1,
                                             sizeof *open->stretches);
    }
    return open;
}

static void drop_text(OpenFile *open)
{
    uint64_t hash =
        open->has_directives ? hash_slice(source_text(&open->source)) : open->trimmed_text;
    source_close(&open->source);
    *open = (OpenFile){.stretches = open->stretches, .trimmed_text = hash};
}

void preprocessor_trim(Preprocessor *pp, size_t budget)
{
    if (pp->text_held <= budget)
        return;
    pp->text_held = 0;
    vector_each (file, &pp->files)
        if (*file)
            drop_text(*file);
}

Slice preprocessor_text(Preprocessor *pp, uint32_t file)
{
    return source_text(&read_file(pp, file)->source);
}

const SourceFile *preprocessor_source(Preprocessor *pp, uint32_t file)
{
    return &pp_open(pp, file)->source;
}

void preprocessor_define_built_ins(Preprocessor *pp, const char *text)
{
    while (*(text += strspn(text, "\n"))) {
        Slice line = {text, strcspn(text, "\n")};
        uint32_t macro = pp_text_macro(pp, line, ORIGIN_BUILT_IN);
        pp_set_macro(pp, pp->trace->macros.items[macro].name, macro);
        text += line.length;
    }
}

void preprocessor_apply_flag(Preprocessor *pp, const char *flag, bool assumed)
{
    const char *operand = flag + strlen("-D");
    size_t equals = strcspn(operand, "=");
    Buffer definition = {0};
    buffer_format(&definition, "%.*s %s", (int)equals, operand,
                  operand[equals] ? operand + equals + 1 : "1");
    uint32_t macro = pp_text_macro(pp, buffer_slice(&definition), ORIGIN_COMMAND);
    buffer_release(&definition);
    uint32_t name = pp->trace->macros.items[macro].name;
    if (string_starts_with(flag, "-U"))
        macro = NONE;
    if (assumed)
        pp_add_event(pp, EVENT_ASSUME, name, macro);
    else
        pp_set_macro(pp, name, macro);
}

static void start(Preprocessor *pp, uint32_t main_file)
{
    pp->main_file = main_file;
    pp->main_tokens = pp->assembler_depth = pp->measure_depth = 0;
    pp->counter_name = trace_name(pp->trace, slice_of("__COUNTER__"));
    pp->packing_name = trace_name(pp->trace, slice_of(PACKING_NAME));
    pp->is_broken = pp->lacks_header_anyway = false;
    pp->refusal = NULL;
    pp->expander.steps = pp->braces.count = pp->pushed.count = 0;
    map_release(&pp->push_by_name);
    pp_begin_part(pp, NONE);
}

static void read_main_file(Preprocessor *pp, uint32_t visit, const char *path)
{
    Arena arena = {0};
    uint32_t folder = trace_name(pp->trace, slice_of(path_folder(&arena, path)));
    arena_release(&arena);
    pp_begin_file(pp, (FileFrame){.file = pp->main_file,
                                  .visit = visit,
                                  .lookup = NONE,
                                  .folder = folder,
                                  .found_in = NONE});
    pp_read_to_end(pp);
}

void preprocessor_follow(Preprocessor *pp)
{
    start(pp, pp->guide->items[VISIT_MAIN].file);
    vector_each (forced, &pp->guide->items[VISIT_COMMAND_LINE].includes) {
        pp_include(pp, slice_of(forced->spelling), false, false, forced);
        pp_read_to_end(pp);
    }

    read_main_file(pp, VISIT_MAIN, trace_disk_path(pp->trace, pp->main_file));
}

bool preprocessor_scan_include(Preprocessor *pp, const char *spelling)
{
    start(pp, NONE);
    pp_include(pp, slice_of(spelling), false, false, NULL);
    pp_read_to_end(pp);
    return !pp->is_broken;
}

bool preprocessor_scan_main(Preprocessor *pp, const char *path)
{
    start(pp, trace_file(pp->trace, pp->tree, path));
    read_main_file(pp, NONE, path);
    return !pp->is_broken;
}
