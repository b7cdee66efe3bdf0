/* Expands one stored call again, as a host of the expander (text/macros/expander.h). The call's
 * text is the file, and its bindings say which words are macros.
 *
 * A macro among the arguments may depend on the call around it, so that is expanded whole. What
 * comes of the wanted name is *captured* on the way. Those tokens also get a `watch`, which shows
 * whether the call around them keeps any. */
#include "query/macros/internal.h"

#include "base/path.h"
#include "text/macros/layout.h"

/* In the expander's steps. The first bounds the memory, and the second the time. */
enum { MOST_STEPS_IN_CALL = 1 << 21, MOST_STEPS_IN_QUESTION = 1 << 24 };

/* A token's `file` if the call's own text spells it. */
enum { IN_CALL = 0 };

typedef enum { CAPTURE_AWAITED, CAPTURE_RUNNING, CAPTURE_DONE } CaptureState;

typedef struct {
    CaptureState state;
    uint32_t wanted;
    unsigned depth; /* of arguments, at which it runs */
    size_t floor;   /* the expander's pending tokens from there up are its own */
    const char *macro;
    uint32_t start, end;
    PpTokens tokens;
    size_t bytes;
    bool is_cut, is_dropped, has_counted;
    bool is_stored_body;
    VECTOR(ExpansionStep) steps;
    size_t step_count;
    VECTOR(const UsedMacro *) used, withheld;
    Map met; /* the macros that those two hold */
} Capture;

struct Replayer {
    Expander expander; /* first: see ExpanderHost */
    MacroTable table;
    Query *query;
    const StoredFile *file;
    bool wants_steps;

    Bindings bindings;
    Buffer text;     /* of the call */
    uint32_t offset; /* of that in the file */
    PpTokens tokens; /* the same, without its gaps */
    size_t next;
    uint32_t counter;
    unsigned depth;
    bool is_exhausted;
    Capture capture;
};

static PpToken next_expanded(Replayer *replayer);

static Replayer *host_of(Expander *expander)
{
    return (Replayer *)expander;
}

static uint32_t name_of(Expander *expander, Slice word)
{
    return macro_table_name(&host_of(expander)->table, word);
}

static PpToken next_from_file(Expander *expander)
{
    Replayer *replayer = host_of(expander);
    return replayer->next < replayer->tokens.count ? replayer->tokens.items[replayer->next++]
                                                   : PP_END_TOKEN;
}

static void expand_argument(Expander *expander, const PpToken *tokens, size_t count, PpTokens *out)
{
    Replayer *replayer = host_of(expander);
    expander_begin_copy(expander, tokens, count);
    replayer->depth++;
    for (PpToken token; (token = next_expanded(replayer)).kind != TOKEN_END;)
        vector_push(out, token);
    replayer->depth--;
    expander_end_tokens(expander);
}

/* From here on nothing more is expanded, so the capture ends with what it has. */
static void exhausted(Expander *expander)
{
    Replayer *replayer = host_of(expander);
    replayer->is_exhausted = true;
    if (replayer->capture.state == CAPTURE_RUNNING) {
        replayer->capture.state = CAPTURE_DONE;
        replayer->capture.is_cut = true;
    }
}

static PpToken paste(Expander *expander, const PpToken *left, const PpToken *right)
{
    PpToken made = expander_join(expander, left, right);
    made.watch = left->watch || right->watch;
    return made;
}

static PpToken quote(Expander *expander, const PpToken *tokens, size_t count)
{
    PpToken made = expander_stringify(expander, tokens, count);
    for (size_t i = 0; i < count; i++)
        made.watch = made.watch || tokens[i].watch;
    return made;
}

Replayer *replayer_create(Query *query, const StoredFile *file, bool wants_steps)
{
    static const ExpanderHost host = {name_of, next_from_file, expand_argument,
                                      paste,   quote,          exhausted};
    Replayer *replayer = memory_allocate(1, sizeof *replayer);
    *replayer = (Replayer){
        .expander = {&host, &replayer->table.defined, .most_expanded = MOST_STEPS_IN_CALL},
        .table = {query, .expander = &replayer->expander},
        .query = query,
        .file = file,
        .wants_steps = wants_steps};
    return replayer;
}

void replayer_destroy(Replayer *replayer)
{
    macro_table_release(&replayer->table);
    expander_release(&replayer->expander);
    bindings_release(&replayer->bindings);
    buffer_release(&replayer->text);
    vector_release(&replayer->tokens);
    free(replayer);
}

bool replayer_is_spent(const Replayer *replayer)
{
    return replayer->expander.steps > MOST_STEPS_IN_QUESTION;
}

/* ---- What the compiler makes up ---- */

static bool is_captured(const Replayer *replayer)
{
    return replayer->capture.state == CAPTURE_RUNNING;
}

static PpToken number_token(Replayer *replayer, uint32_t number)
{
    return expander_made_token(&replayer->expander,
                               slice_of(arena_format(&replayer->expander.arena, "%u", number)));
}

static PpToken path_token(Replayer *replayer, const char *path)
{
    PpToken bare = {.text = path, .length = (uint32_t)strlen(path), .kind = TOKEN_STRING};
    return expander_stringify(&replayer->expander, &bare, 1);
}

/* The token itself, unless it is one of the macros that have no definition. */
static PpToken built_in_value(Replayer *replayer, PpToken token)
{
    PpToken value = token;
    if (pp_is(&token, "__LINE__")) {
        value = number_token(replayer,
                             line_at_offset(replayer->query, replayer->file, token.anchor).number);
    } else if (pp_is(&token, "__COUNTER__")) {
        value = number_token(replayer, replayer->counter++);
        replayer->capture.has_counted |= is_captured(replayer);
    } else if (pp_is(&token, "__FILE__")) {
        value = path_token(replayer, replayer->file->path);
    } else if (pp_is(&token, "__FILE_NAME__")) {
        value = path_token(replayer, path_name(replayer->file->path));
    }
    if (value.text != token.text && is_captured(replayer))
        replayer->capture.is_stored_body = false;
    value.follows_space = token.follows_space;
    value.anchor = token.anchor;
    value.watch = token.watch;
    return value;
}

/* ---- The capture ---- */

static void begin_capture_at(Replayer *replayer, PpToken *name, const StoredMacro *macro)
{
    Capture *capture = &replayer->capture;
    if (name->file != IN_CALL || capture->wanted - name->offset >= name->length)
        return;
    name->watch = true;
    if (capture->state != CAPTURE_AWAITED)
        return;
    capture->state = CAPTURE_RUNNING;
    capture->depth = replayer->depth;
    capture->floor = replayer->expander.pending.count;
    capture->macro = macro->used->name;
    capture->is_stored_body =
        macro->used->place.path && !macro->is_withheld && !macro->body.takes_arguments;
    capture->start = name->offset;
    capture->end = name->offset + name->length;
}

static void end_capture_if_done(Replayer *replayer)
{
    Capture *capture = &replayer->capture;
    const Expander *expander = &replayer->expander;
    if (!is_captured(replayer) || replayer->depth != capture->depth)
        return;
    for (size_t i = expander->pending.count; i-- > capture->floor;)
        if (expander->pending.items[i].at < expander->pending.items[i].tokens.count)
            return;
    capture->state = CAPTURE_DONE;
}

static void capture_token(Replayer *replayer, const PpToken *token)
{
    Capture *capture = &replayer->capture;
    if (!is_captured(replayer) || replayer->depth != capture->depth || token->kind == TOKEN_END)
        return;
    capture->bytes += token->length;
    if (capture->bytes > EXPANSION_MOST_BYTES)
        expander_may_go_on(&replayer->expander, MOST_STEPS_IN_CALL + 1);
    else
        vector_push(&capture->tokens, *token);
}

static void capture_macro(Replayer *replayer, uint32_t index)
{
    Capture *capture = &replayer->capture;
    const StoredMacro *macro = &replayer->table.macros.items[index];
    if (!is_captured(replayer) || !map_add(&capture->met, index))
        return;
    vector_push(&capture->used, macro->used);
    if (macro->is_withheld)
        vector_push(&capture->withheld, macro->used);
}

static Slice call_text(Replayer *replayer, const PpToken *name, const OpenMacroCall *call)
{
    static const PpToken opening = {.text = "(", .length = 1, .kind = TOKEN_PUNCTUATION};
    PpTokens tokens = expander_take_tokens(&replayer->expander);
    vector_push(&tokens, *name);
    if (call->body.takes_arguments) {
        vector_push(&tokens, opening);
        for (size_t i = 0; i < MIN(call->tokens.count, STEP_MOST_BYTES); i++)
            vector_push(&tokens, call->tokens.items[i]);
        if (call->last.kind != TOKEN_END)
            vector_push(&tokens, call->last);
    }
    Slice text = answer_tokens(replayer->query, tokens.items, tokens.count);
    expander_return_tokens(&replayer->expander, &tokens);
    return text;
}

/* Gives its index among the steps, or NONE if it is not listed. */
static uint32_t capture_call(Replayer *replayer, const PpToken *name, const OpenMacroCall *call,
                             uint32_t macro)
{
    Capture *capture = &replayer->capture;
    size_t height = replayer->expander.pending.count;
    if (!is_captured(replayer))
        return NONE;
    /* The arguments may have come from beyond the captured tokens. */
    if (replayer->depth == capture->depth) {
        capture->floor = MIN(capture->floor, height);
        if (call->last.file == IN_CALL)
            capture->end = MAX(capture->end, call->last.offset + call->last.length);
    }
    if (++capture->step_count > EXPANSION_MOST_STEPS || !replayer->wants_steps)
        return NONE;
    vector_push(&capture->steps, (ExpansionStep){replayer->table.macros.items[macro].used,
                                                 (unsigned)(height - capture->floor),
                                                 .call = call_text(replayer, name, call)});
    return (uint32_t)capture->steps.count - 1;
}

/* ---- Expanding ---- */

static void expand(Replayer *replayer, const PpToken *name, uint32_t macro)
{
    Expander *expander = &replayer->expander;
    OpenMacroCall call =
        expander_read_call(expander, name, replayer->table.macros.items[macro].body);
    uint32_t anchor = call.last.kind == TOKEN_END ? name->anchor : call.last.anchor;
    uint32_t step = capture_call(replayer, name, &call, macro);
    PpTokens written = {0};
    expander_replace(expander, &call, macro, step == NONE ? NULL : &written);
    if (step != NONE)
        replayer->capture.steps.items[step].replacement =
            answer_tokens(replayer->query, written.items, written.count);
    expander_return_tokens(expander, &written);
    /* For clang, a __LINE__ in a replacement stands where the call ends. */
    vector_each (token, &vector_last(&expander->pending).tokens) {
        token->anchor = anchor;
        token->watch = token->watch || name->watch;
    }
}

static bool parenthesis_follows(Replayer *replayer)
{
    const PpToken *next = expander_peek(&replayer->expander);
    if (!next && replayer->next < replayer->tokens.count)
        next = &replayer->tokens.items[replayer->next];
    return next && pp_is_byte(next, '(');
}

/* Gives false if the token stays, perhaps with another value. */
static bool try_to_expand(Replayer *replayer, PpToken *token)
{
    if (token->name == NONE || token->is_painted || replayer->is_exhausted)
        return false;
    uint32_t index = macro_table_find(&replayer->table, token->name);
    if (index == NONE) {
        *token = built_in_value(replayer, *token);
        return false;
    }
    const StoredMacro *macro = &replayer->table.macros.items[index];
    if (macro->body.takes_arguments && !parenthesis_follows(replayer))
        return false;
    begin_capture_at(replayer, token, macro);
    capture_macro(replayer, index);
    if (replayer->depth == DEEPEST_ARGUMENT)
        expander_may_go_on(&replayer->expander, MOST_STEPS_IN_CALL + 1);
    if (macro->is_withheld || replayer->is_exhausted)
        return false;
    expand(replayer, token, index);
    return true;
}

static PpToken next_expanded(Replayer *replayer)
{
    PpToken token;
    do {
        end_capture_if_done(replayer);
        token = expander_next(&replayer->expander);
    } while (try_to_expand(replayer, &token));
    capture_token(replayer, &token);
    return token;
}

static void read_call(Replayer *replayer, const MacroCall *call)
{
    buffer_set_length(&replayer->text, 0);
    add_file_text(replayer->query, replayer->file, call->offset, call->offset + call->length,
                  &replayer->text);
    replayer->tokens.count = replayer->next = 0;
    const Numbers *gaps = &replayer->bindings.gaps;
    uint32_t start = 0;
    for (size_t gap = 0; gap <= gaps->count; gap += 2) {
        uint32_t end = gap < gaps->count ? gaps->items[gap] : call->length;
        Lexer lexer = lexer_start(slice_range(buffer_slice(&replayer->text), 0, end), start);
        for (PpToken token;
             (token = expander_lex(&replayer->expander, &lexer)).kind != TOKEN_END;) {
            token.follows_space |= gap && token.offset == start;
            token.file = IN_CALL;
            token.anchor = token.offset += call->offset;
            macro_table_join_lines(&replayer->table, &token);
            vector_push(&replayer->tokens, token);
        }
        start = gap < gaps->count ? gaps->items[gap + 1] : end;
    }
    replayer->expander.steps += replayer->tokens.count;
}

/* ---- The result ---- */

static void list_caveats(const Replayer *replayer, Strings *caveats)
{
    const Capture *capture = &replayer->capture;
    const MacroTable *table = &replayer->table;
    Arena *answers = &replayer->query->answers;
    if (capture->is_cut)
        vector_push(caveats, capture->bytes > EXPANSION_MOST_BYTES
                                 ? "the expansion is cut after 100,000 bytes"
                                 : "the expansion is cut, since it takes too much work");
    vector_each (macro, &capture->withheld)
        vector_push(caveats,
                    arena_format(answers, "%s is left as it is, since its definition is withheld",
                                 (*macro)->name));
    bool may_lack_macros = replayer->is_exhausted;
    vector_each (macro, &table->found)
        may_lack_macros |= table->macros.items[*macro].is_withheld;
    if (!may_lack_macros && table->found.count < bindings_count(&replayer->bindings))
        vector_push(caveats, "a macro that the call reached may be left as it is, since the index "
                             "lacks its definition");
    if (capture->is_dropped)
        vector_push(caveats, "the call around it then drops this");
    if (capture->has_counted && !replayer->bindings.has_counter)
        vector_push(caveats, "__COUNTER__ counts from 0 here, since each unit that includes this "
                             "file has other values");
}

static void fill_result(const Replayer *replayer, Replayed *replayed)
{
    Query *query = replayer->query;
    const Capture *capture = &replayer->capture;
    Buffer text = {0};
    Strings caveats = {0};
    layout_code(capture->tokens.items, capture->tokens.count, &text);
    list_caveats(replayer, &caveats);
    Position end = position_at(query, replayer->file, capture->end - 1);
    end.column++;
    *replayed =
        (Replayed){.expansion = {.place = position_at(query, replayer->file, capture->start),
                                 .end = end,
                                 .macro = capture->macro,
                                 .text = answer_take_text(query, &text),
                                 .is_cut = capture->is_cut,
                                 .is_stored_body = capture->is_stored_body &&
                                                   capture->used.count == 1 && !caveats.count,
                                 .steps = {answer_copy(query, &capture->steps),
                                           capture->steps.count, capture->step_count},
                                 .caveats = {answer_copy(query, &caveats), caveats.count}},
                   .is_dropped = capture->is_dropped,
                   .macros = answer_copy(query, &capture->used),
                   .macro_count = capture->used.count};
    vector_release(&caveats);
}

bool replayer_run(Replayer *replayer, const MacroCall *call, uint32_t wanted, Replayed *replayed)
{
    if (!bindings_decode(call->bindings, call->length, &replayer->bindings)) {
        query_report_damage(replayer->query, "a macro's call", replayer->file);
        return false;
    }
    macro_table_begin_call(&replayer->table, &replayer->bindings);
    read_call(replayer, call);
    replayer->counter = replayer->bindings.counter;
    replayer->expander.expanded = 0;
    replayer->is_exhausted = false;
    Capture *capture = &replayer->capture;
    *capture = (Capture){.wanted = wanted};
    bool is_kept = false;
    for (PpToken token; (token = next_expanded(replayer)).kind != TOKEN_END;)
        is_kept |= token.watch;
    capture->is_dropped = !is_kept && capture->tokens.count && !replayer->is_exhausted;
    bool is_found = capture->state != CAPTURE_AWAITED;
    if (is_found)
        fill_result(replayer, replayed);
    else if (replayer->is_exhausted) /* It may not have come as far as the wanted name. */
        replayer->expander.steps = MOST_STEPS_IN_QUESTION + 1;
    vector_release(&capture->tokens);
    vector_release(&capture->steps);
    vector_release(&capture->used);
    vector_release(&capture->withheld);
    map_release(&capture->met);
    return is_found;
}
