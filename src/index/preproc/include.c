/* #include and __has_include. Each becomes a Lookup in the trace, so that a replay can ask
 * whether another unit would find the same file. A header is entered unless it is a region that
 * has been read, or a script can be played in its place. */
#include "index/preproc/state.h"

#include "base/path.h"

static void add_token(Preprocessor *pp, Buffer *name, const PpToken *token)
{
    if (expander_may_go_on(&pp->expander, token->length / BYTES_PER_STEP))
        buffer_add(name, token->text, token->length);
}

void pp_read_header_name(Preprocessor *pp, Buffer *name)
{
    PpToken token = pp_next_expanded(pp);
    add_token(pp, name, &token);
    if (!pp_is_byte(&token, '<'))
        return;
    bool is_written = token.owner == NONE;
    do {
        token = is_written ? expander_next(&pp->expander) : pp_next_expanded(pp);
        add_token(pp, name, &token);
    } while (token.kind != TOKEN_END && !pp_is_byte(&token, '>'));
}

static Slice without_quotes(const Buffer *name)
{
    return slice_range(buffer_slice(name), 1, name->length - 1);
}

static Lookup look_up(Preprocessor *pp, Slice spelling, bool is_quoted, bool is_next, Found *found)
{
    const FileFrame *frame = pp->frames.count ? &vector_last(&pp->frames) : NULL;
    Lookup lookup = {.spelling = trace_name(pp->trace, spelling),
                     .folder = frame && is_quoted ? frame->folder : NONE,
                     .after = frame && is_next ? frame->found_in : NONE,
                     .includer = frame ? frame->file : pp->main_file,
                     .found = NONE};
    *found = search_find(&pp->search, pp->trace, &lookup);
    lookup.opened = found->opened;
    if (lookup.opened != NONE) {
        lookup.found = map_get(&pp->file_by_opened, lookup.opened);
        if (lookup.found == NONE) {
            lookup.found =
                trace_file(pp->trace, pp->tree, trace_name_text(pp->trace, lookup.opened));
            map_put(&pp->file_by_opened, lookup.opened, lookup.found);
        }
    }
    return lookup;
}

static uint32_t add_lookup(Preprocessor *pp, Lookup lookup)
{
    uint32_t index = (uint32_t)pp->trace->lookups.count;
    vector_push(&pp->trace->lookups, lookup);
    pp_add_event(pp, EVENT_LOOKUP, index, NONE);
    return index;
}

bool pp_has_include(Preprocessor *pp, bool is_next)
{
    Buffer name = {0};
    expander_next(&pp->expander);
    pp_read_header_name(pp, &name);
    expander_next(&pp->expander);
    Found found;
    Lookup lookup =
        look_up(pp, without_quotes(&name), buffer_string(&name)[0] == '"', is_next, &found);
    lookup.only_asks = true;
    add_lookup(pp, lookup);
    buffer_release(&name);
    return lookup.found != NONE;
}

/* The piece that stands for a file which is not entered again, or NONE. */
static uint32_t skipped_piece(Preprocessor *pp, uint32_t file, const GuideInclude *guided)
{
    uint32_t piece = trace_reading(pp->trace, trace_whole_file_key(file));
    if (piece != NONE && pp->trace->pieces.items[piece].is_unguarded &&
        !pp->trace->pieces.items[piece].is_imported)
        return NONE;
    if (piece == NONE || guided)
        return guided && guided->visit != NONE ? NONE : piece;
    uint32_t guard = pp->trace->pieces.items[piece].guard;
    return guard == NONE || pp->trace->defined.items[guard] != NONE ? piece : NONE;
}

/* An #import is traced as a macro, on which any skip of the file that has no piece depends. */
static uint32_t imported_name(Preprocessor *pp, uint32_t file)
{
    buffer_set_length(&pp->scratch, 0);
    buffer_format(&pp->scratch, "$imported_%u", file);
    return trace_name(pp->trace, buffer_slice(&pp->scratch));
}

/* `first_piece` is the first that the directive may have begun. */
static void note_import(Preprocessor *pp, uint32_t file, size_t first_piece)
{
    uint32_t name = imported_name(pp, file);
    pp_set_macro(pp, name, pp_text_macro(pp, buffer_slice(&pp->scratch), ORIGIN_COMMAND));
    if (first_piece < pp->trace->pieces.count)
        pp->trace->pieces.items[first_piece].is_imported = true;
}

/* The compiler skipped a file for a guard of a shape that makes no region here. */
static void depend_on_guard(Preprocessor *pp, uint32_t file)
{
    pp_use(pp, imported_name(pp, file), USE_FULL);
    const SourceFile *source = preprocessor_source(pp, file);
    vector_each (directive, &source->directives) {
        if (directive->kind == DIRECTIVE_IF || directive->kind == DIRECTIVE_IFNDEF) {
            pp_use(pp, trace_name(pp->trace, token_text(source_text(source), directive->word)),
                   USE_FULL);
            break;
        }
    }
}

static uint32_t folder_of(Preprocessor *pp, uint32_t path)
{
    uint32_t folder = map_get(&pp->folder_by_opened, path);
    if (folder == NONE) {
        Arena arena = {0};
        folder =
            trace_name(pp->trace, slice_of(path_folder(&arena, trace_name_text(pp->trace, path))));
        map_put(&pp->folder_by_opened, path, folder);
        arena_release(&arena);
    }
    return folder;
}

static bool stands_under_condition(const Preprocessor *pp)
{
    vector_each (frame, &pp->frames) {
        if (!frame->in_tree)
            return true;
        vector_each (branch, &pp->trace->branches)
            if (branch->file == frame->file && branch->start < frame->position &&
                frame->position <= branch->end)
                return true;
    }
    return false;
}

bool preprocessor_lacks_header_anyway(const Preprocessor *pp)
{
    return pp->lacks_header_anyway;
}

void pp_include(Preprocessor *pp, Slice spelling, bool is_quoted, bool is_next,
                const GuideInclude *guided)
{
    Found found;
    Lookup lookup = look_up(pp, spelling, is_quoted, is_next, &found);
    if (guided && guided->file != lookup.found) {
        lookup.found = guided->file;
        lookup.opened = guided->file == NONE ? NONE : pp->trace->files.items[guided->file].path;
    }
    lookup.offset = guided && pp->frames.count ? guided->offset : NONE;
    uint32_t index = add_lookup(pp, lookup);
    if (lookup.found == NONE) {
        pp->is_broken = true;
        return;
    }
    if (!guided && pp->frames.count == DEEPEST_INCLUDE) {
        pp_refuse(pp, "includes nest more than 200 deep");
        return;
    }
    uint32_t piece = skipped_piece(pp, lookup.found, guided);
    if (piece != NONE) {
        pp_skip_region(pp, piece);
    } else if (guided && guided->visit == NONE) {
        depend_on_guard(pp, lookup.found);
    } else if (!pp_play_header(pp, lookup.found)) {
        /* A header beside its includer goes on from the includer's place in the search. */
        bool is_beside = found.folder == NONE && pp->frames.count;
        pp_begin_file(pp, (FileFrame){.file = lookup.found,
                                      .visit = guided ? guided->visit : NONE,
                                      .lookup = index,
                                      .folder = folder_of(pp, lookup.opened),
                                      .found_in = is_beside ? vector_last(&pp->frames).found_in
                                                            : found.folder});
    }
}

static int compare_includes(const void *left, const void *right)
{
    return COMPARE(((const GuideInclude *)left)->offset, ((const GuideInclude *)right)->offset);
}

static const GuideInclude *find_guided(const Preprocessor *pp, const Directive *directive)
{
    const Visit *visit = &pp->guide->items[vector_last(&pp->frames).visit];
    const GuideInclude wanted = {.offset = directive->hash};
    if (!visit->includes.count)
        return NULL;
    return bsearch(&wanted, visit->includes.items, visit->includes.count, sizeof wanted,
                   compare_includes);
}

/* A computed name keeps its macros' links, so the file's link goes on the directive's own word. */
static void harvest_include(Preprocessor *pp, const Directive *directive, uint32_t target)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    Lexer lexer = source_operand_lexer(frame->source, directive);
    Token name = lexer_next_code(&lexer);
    if (name.kind != TOKEN_STRING)
        name = (Token){.offset = directive->hash, .length = directive->operand - directive->hash};
    const char *path = arena_string(&pp->harvest->arena, trace_index_path(pp->trace, target));
    vector_push(&harvest_file(pp->harvest, frame->file)->includes,
                (Include){name.offset, name.length, pp->part, path});
}

static bool is_written_in_quotes(const Preprocessor *pp, const Directive *directive)
{
    Lexer lexer = source_operand_lexer(vector_last(&pp->frames).source, directive);
    return slice_starts_with(lexer_take(&lexer), "\"");
}

void pp_include_directive(Preprocessor *pp, const Directive *directive)
{
    Buffer name = {0};
    pp->reads_strings = true;
    pp_begin_operand(pp, &vector_last(&pp->frames), directive);
    pp_read_header_name(pp, &name);
    pp_end_operand(pp);
    pp->reads_strings = false;

    const GuideInclude missing = {.file = NONE, .visit = NONE};
    const GuideInclude *guided = pp->guide ? find_guided(pp, directive) : NULL;
    if (guided && guided->file != NONE)
        harvest_include(pp, directive, guided->file);
    size_t first_piece = pp->trace->pieces.count;
    bool was_broken = pp->is_broken;
    size_t lookup = pp->trace->lookups.count;
    pp_include(pp, guided ? slice_of(guided->spelling) : without_quotes(&name),
               buffer_string(&name)[0] == '"', directive->kind == DIRECTIVE_INCLUDE_NEXT,
               pp->guide && !guided ? &missing : guided);
    /* Another compiler has other headers of its own, which code asks for in angle brackets. */
    if (!was_broken && pp->trace->lookups.items[lookup].found == NONE &&
        is_written_in_quotes(pp, directive))
        pp->lacks_header_anyway = !stands_under_condition(pp);
    if (directive->is_import && guided && guided->file != NONE)
        note_import(pp, guided->file, first_piece);
    buffer_release(&name);
}
