/* Goes through the open files, which are a stack of frames. With a guide, the text up to the
 * next directive is given to the expander token by token. A scan takes that text as a whole,
 * from a list of its words that is made once for all units: see Stretch. */
#include "index/preproc/state.h"

#include "base/path.h"

static void limit_lexer(FileFrame *frame)
{
    const SourceFile *source = frame->source;
    size_t end = frame->directive < source->directives.count
                     ? source->directives.items[frame->directive].hash
                     : source->text.length;
    frame->lexer = lexer_start(slice_range(source_text(source), 0, end), frame->position);
}

void pp_mark_active(Preprocessor *pp, uint32_t end)
{
    FileFrame *frame = &vector_last(&pp->frames);
    if (pp->harvest && frame->position < end) {
        Facts *facts = harvest_file(pp->harvest, frame->file);
        Span *last = facts->active.count ? &vector_last(&facts->active) : NULL;
        if (last && last->end == frame->position && last->part == pp->part)
            last->end = end;
        else
            vector_push(&facts->active, (Span){frame->position, end, pp->part});
    }
    frame->position = MAX(frame->position, end);
}

void pp_resume_after(Preprocessor *pp, uint32_t directive)
{
    FileFrame *frame = &vector_last(&pp->frames);
    if (directive == NONE) {
        frame->position = (uint32_t)frame->source->text.length;
        frame->directive = (uint32_t)frame->source->directives.count;
    } else {
        const Directive *line = &frame->source->directives.items[directive];
        pp->expander.steps += 1 + ((line->end - line->hash) / BYTES_PER_STEP);
        frame->position = MAX(frame->position, line->line_start);
        pp_mark_active(pp, line->end);
        frame->directive = directive + 1;
    }
    limit_lexer(frame);
}

static bool is_unguarded_header(const Preprocessor *pp, const FileFrame *frame)
{
    return frame->in_tree && frame->source->has_unguarded_code &&
           string_starts_with(path_extension(trace_index_path(pp->trace, frame->file)), ".h");
}

void pp_begin_file(Preprocessor *pp, FileFrame frame)
{
    frame.source = &pp_open(pp, frame.file)->source;
    frame.in_tree = pp->trace->files.items[frame.file].in_tree;
    frame.regions = pp->regions.count;
    frame.branches = pp->branches.count;
    limit_lexer(&frame);
    vector_push(&pp->frames, frame);
    pp->epoch++;
    pp_note_part_start(pp);
    if (frame.lookup == NONE)
        return;
    if (frame.source->is_once) {
        pp_begin_region(pp, NONE, NONE, NONE);
    } else if (!pp->regions.count && is_unguarded_header(pp, &frame)) {
        pp_begin_region(pp, NONE, NONE, NONE);
        vector_last(&pp->trace->pieces).is_unguarded = true;
    }
}

static void end_file(Preprocessor *pp)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    pp_mark_active(pp, (uint32_t)frame->source->text.length);
    pp_trace_visit(pp);
    while (pp->regions.count > frame->regions)
        pp_end_region(pp);
    pp->frames.count--;
    pp->epoch++;
    pp_note_part_start(pp);
}

static void undefine(Preprocessor *pp, const FileFrame *frame, Token word)
{
    if (word.kind != TOKEN_WORD)
        return;
    uint32_t name = trace_name(pp->trace, token_text(source_text(frame->source), word));
    if (frame->in_tree)
        pp_add_site(pp, (TraceSite){name, frame->file, word.offset, NONE, .use = USE_FULL});
    pp_set_macro(pp, name, NONE);
}

static void read_directive(Preprocessor *pp)
{
    const FileFrame *frame = &vector_last(&pp->frames);
    uint32_t index = frame->directive;
    const Directive *directive = &frame->source->directives.items[index];
    if (directive->kind >= DIRECTIVE_IF && directive->kind <= DIRECTIVE_IFNDEF) {
        pp_conditional(pp, index);
        return;
    }
    pp_mark_active(pp, directive->line_start);
    if (directive->kind >= DIRECTIVE_ELIF && directive->kind <= DIRECTIVE_ENDIF) {
        pp_later_branch(pp, index);
        return;
    }
    pp_resume_after(pp, index);
    if (directive->kind == DIRECTIVE_DEFINE)
        pp_define(pp, frame, index);
    else if (directive->kind == DIRECTIVE_UNDEF)
        undefine(pp, frame, directive->word);
    else if (directive->kind == DIRECTIVE_INCLUDE || directive->kind == DIRECTIVE_INCLUDE_NEXT)
        pp_include_directive(pp, directive);
    else if (directive->kind == DIRECTIVE_EMBED)
        pp_embed_directive(pp, directive);
    else if (directive->kind == DIRECTIVE_PRAGMA)
        pp_pragma(pp, directive);
    else if (directive->kind == DIRECTIVE_ERROR)
        pp->is_broken = true;
}

static bool parenthesis_comes(Lexer lexer)
{
    while (lexer.at < lexer.text.length && lexer.text.data[lexer.at] == ' ')
        lexer.at++;
    char next = (char)(lexer.at < lexer.text.length ? lexer.text.data[lexer.at] : ';');
    if (next > ' ' && next <= '~' && next != '/' && next != '\\')
        return next == '(';
    return slice_is(lexer_take(&lexer), "(");
}

static void add_brace(Buffer *braces, char brace)
{
    if (brace == '}' && braces->length && braces->data[braces->length - 1] != '}')
        buffer_set_length(braces, braces->length - 1);
    else
        buffer_add_byte(braces, brace);
}

/* A scan cannot tell what goes into a string, and guesses that any whole argument may. */
static UseKind guess_use(Lexer after, Slice before, bool in_parentheses)
{
    if (parenthesis_comes(after))
        return USE_FULL;
    if (!in_parentheses || (!slice_is(before, "(") && !slice_is(before, ",")))
        return USE_BARE;
    Slice next = lexer_take(&after);
    return slice_is(next, ")") || slice_is(next, ",") ? USE_QUOTED : USE_BARE;
}

static void summarize_stretch(Preprocessor *pp, Lexer lexer, Stretch *stretch)
{
    VECTOR(ScannedWord) words = {0};
    Map seen = {0};
    Buffer braces = {0};
    int parentheses = 0;
    Slice before[2] = {{0}, {0}};
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END; stretch->tokens++) {
        Slice text = token_text(lexer.text, token);
        if (token.kind == TOKEN_WORD) {
            ScannedWord word = {trace_name(pp->trace, text), 0,
                                guess_use(lexer, before[1], parentheses > 0)};
            uint32_t at = map_intern(&seen, map_pair(word.name, word.use), (uint32_t)words.count);
            if (at >= words.count)
                vector_push(&words, word);
            words.items[at].count++;
        } else if (*text.data == '{' || *text.data == '}') {
            add_brace(&braces,
                      (char)(*text.data == '}' ? '}' : pp_opening_brace(before[0], before[1])));
        }
        parentheses += (*text.data == '(') - (*text.data == ')');
        before[0] = before[1];
        before[1] = text;
    }
    stretch->words = arena_copy(&pp->arena, words.items, words.count, sizeof *words.items);
    stretch->word_count = (uint32_t)words.count;
    stretch->braces = arena_slice(&pp->arena, buffer_slice(&braces));
    vector_release(&words);
    map_release(&seen);
    buffer_release(&braces);
}

static void scan_stretch(Preprocessor *pp, const FileFrame *frame)
{
    Stretch *stretch = &pp->files.items[frame->file]->stretches[frame->directive];
    if (!stretch->braces)
        summarize_stretch(pp, frame->lexer, stretch);
    pp_count_tokens(pp, stretch->tokens);
    for (uint32_t i = 0; i < stretch->word_count; i++) {
        const ScannedWord *word = &stretch->words[i];
        pp_count_tokens(pp, word->count * pp_use_deeply(pp, word->name, word->use));
    }
    for (const char *brace = stretch->braces; *brace; brace++, pp->expander.steps++)
        pp_track_brace(pp, *brace);
    if (pp->expander.steps > pp->most_steps)
        pp_refuse(pp, "it takes too many steps to scan");
}

PpToken pp_next_from_file(Preprocessor *pp)
{
    if (pp->watched.count)
        pp_end_watches(pp);
    if (!pp->open_calls) {
        pp->variation.settled = pp->variation.text_uses.count;
        if (pp->calls.notes[0].is_open)
            pp_end_call(pp);
    }
    uint32_t skipped_from = NONE;
    while (pp->frames.count) {
        FileFrame *frame = &vector_last(&pp->frames);
        if (pp->guide) {
            PpToken token = pp_take_token(pp, &frame->lexer, frame->file);
            if (token.kind != TOKEN_END) {
                pp_count_tokens(pp, 1);
                pp->expander.expanded = 0;
                pp->last_place = map_pair(frame->file, token.offset);
                if (skipped_from != NONE) {
                    token.follows_space = true;
                    pp_skip_in_call(pp, skipped_from, &token);
                }
                return token;
            }
            skipped_from = skipped_from == NONE ? token.offset : skipped_from;
        } else if (!pp->refusal) {
            scan_stretch(pp, frame);
        }
        pp->in_directive = true;
        if (frame->directive < frame->source->directives.count && (pp->guide || !pp->refusal))
            read_directive(pp);
        else
            end_file(pp);
        pp->in_directive = false;
    }
    return PP_END_TOKEN;
}

bool pp_file_continues_with_parenthesis(const Preprocessor *pp)
{
    return pp->frames.count && parenthesis_comes(vector_last(&pp->frames).lexer);
}

void pp_read_to_end(Preprocessor *pp)
{
    Slice before[2] = {{0}, {0}};
    for (PpToken token; (token = pp_next_expanded(pp)).kind != TOKEN_END;) {
        if (pp_is_byte(&token, '{'))
            pp_track_brace(pp, pp_opening_brace(before[0], before[1]));
        else if (pp_is_byte(&token, '}'))
            pp_track_brace(pp, '}');
        else if (token.kind == TOKEN_STRING && slice_is(before[0], "_Pragma"))
            pp_pragma_operator(pp, &token);
        if (pp->traces_uses)
            pp_watch_output(pp, &token);
        pp_list_token(pp, &token);
        before[0] = before[1];
        before[1] = pp_spelling(&token);
    }
}
