/* The preprocessor. The input is main.c and then, each after a form feed, a.h, b.h and sub/c.h. It
 * is lexed, scanned, and followed with a guide that makes up what a compiler did. */
#include "support/fuzz.h"

#include "base/hash.h"
#include "index/preproc/script.h"
#include "text/utf8.h"

enum { MOST_VISITS = 12, MOST_STEPS = 1 << 13 };

static const char *const names[] = {"main.c", "a.h", "b.h", "sub/c.h"};

/* The bytes of the blank or backslash that starts `text`, or 0 if it starts with anything else. */
static size_t blank_length(Slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (bytes[0] <= ' ' || bytes[0] == '\\')
        return 1;
    size_t length = utf8_character_length(text);
    unsigned code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++)
        code = (code << 6) | (bytes[i] & 0x3FU);
    bool is_space = code == 0x85 || code == 0xA0 || code == 0x1680 || code == 0x180E ||
                    (code >= 0x2000 && code <= 0x200A) || code == 0x2028 || code == 0x2029 ||
                    code == 0x202F || code == 0x205F || code == 0x3000;
    return is_space ? length : 0;
}

/* Tokens come in order and are never empty, and no word or mark is passed over. */
static void check_tokens(Slice text)
{
    Lexer lexer = lexer_start(text, 0);
    for (size_t end = lexer.at; end < text.length;) {
        Token token = lexer_next(&lexer);
        assert(token.offset >= end && (size_t)token.offset + token.length <= text.length);
        assert((token.kind == TOKEN_END) == (token.length == 0));
        while (end < token.offset) {
            size_t blank = blank_length(slice_range(text, end, token.offset));
            assert(blank > 0);
            end += blank;
        }
        end += token.length;
    }
}

static void check_directives(const SourceFile *source)
{
    uint32_t end = 0;
    for (size_t i = 0; i < source->directives.count; i++) {
        const Directive *line = &source->directives.items[i];
        assert(end <= line->hash && line->line_start <= line->hash && line->hash < line->last);
        assert(source->text.data[line->hash] == '#' && line->last <= line->end);
        assert(line->next == NONE ? !line->is_guard
                                  : i < line->next && line->next < source->directives.count);
        end = line->end;
    }
    assert(end <= source->text.length);
}

static void check_event(const Trace *trace, const Event *event)
{
    const size_t subjects[] = {
        [EVENT_PART] = trace->parts.count,    [EVENT_DEFINE] = trace->names.count,
        [EVENT_ASSUME] = trace->names.count,  [EVENT_USE] = trace->names.count,
        [EVENT_NAME] = trace->sites.count,    [EVENT_LOOKUP] = trace->lookups.count,
        [EVENT_ENTER] = trace->entries.count, [EVENT_CALLS] = trace->call_groups.count,
        [EVENT_VISIT] = trace->visits.count,  [EVENT_COUNT] = trace->counter + 1U};
    assert(event->subject < subjects[event->kind]);
    assert(event->macro == NONE || event->macro < trace->macros.count);
}

/* Every piece is closed, and a copy through bytes ends with the same macros. */
static void check_trace(const Trace *trace)
{
    vector_each (event, &trace->events)
        check_event(trace, event);
    vector_each (piece, &trace->pieces)
        assert(piece->first <= piece->end && piece->end <= trace->events.count);
    Buffer bytes = {0};
    Trace copy = {0};
    trace_encode(trace, &(TraceMark){0}, &bytes);
    Reader reader = wire_reader(buffer_slice(&bytes));
    trace_decode(&copy, &reader);
    assert(wire_done(&reader) && copy.defined.count == trace->defined.count);
    for (size_t i = 0; i < copy.defined.count; i++)
        assert(copy.defined.items[i] == trace->defined.items[i]);
    trace_release(&copy);
    buffer_release(&bytes);
}

static Preprocessor *create(Trace *trace, const Tree *tree, Guide *guide, Harvest *harvest)
{
    static const char *const flags[] = {"-I" FUZZ_ROOT, "-I" FUZZ_ROOT "/sub"};
    Preprocessor *pp = preprocessor_create(trace, tree, guide, harvest);
    search_set_folders(preprocessor_search(pp), trace, flags, COUNT_OF(flags), &(Strings){0});
    preprocessor_limit_steps(pp, MOST_STEPS);
    preprocessor_trace_uses(pp);
    preprocessor_define_built_ins(pp, "__STDC__ 1\n");
    preprocessor_apply_flag(pp, "-DFLAG(x)=x ## 1", false);
    return pp;
}

/* All names of one capital letter. */
static void let_names_vary(Preprocessor *pp, Trace *trace)
{
    Variation *variation = preprocessor_variation(pp);
    variation->allows_text = true;
    for (const char *name = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *name; name++)
        map_add(&variation->names, trace_name(trace, (Slice){name, 1}));
}

static void scan(const Tree *tree)
{
    Trace trace = {0};
    Preprocessor *pp = create(&trace, tree, NULL, NULL);
    TraceMark blank = trace_mark(&trace);
    bool is_sound = preprocessor_scan_main(pp, FUZZ_ROOT "/main.c");
    check_trace(&trace);
    for (uint32_t file = 0; file < trace.files.count; file++)
        check_directives(preprocessor_source(pp, file));

    /* A scan leaves nothing behind that a rewind does not take back. */
    trace_rewind(&trace, &blank);
    bool is_still_sound = preprocessor_scan_main(pp, FUZZ_ROOT "/main.c");
    assert(is_still_sound == is_sound);

    /* The second of these plays the scripts of the first. */
    preprocessor_keep_scripts(pp);
    let_names_vary(pp, &trace);
    for (int i = 0; i < 2; i++) {
        trace_rewind(&trace, &blank);
        preprocessor_scan_main(pp, FUZZ_ROOT "/main.c");
        preprocessor_outer_script(pp, &blank);
        check_trace(&trace);
    }
    preprocessor_destroy(pp);
    trace_release(&trace);
}

/* An #include of a name that begins with a letter from a to c finds that header. */
static GuideInclude guide_include(Guide *guide, const SourceFile *source,
                                  const Directive *directive)
{
    Lexer lexer = source_operand_lexer(source, directive);
    Slice name = token_text(lexer.text, lexer_next_code(&lexer));
    if (name.length < 2 || name.data[1] < 'a' || name.data[1] > 'c')
        return (GuideInclude){directive->hash, "missing.h", NONE, NONE};
    uint32_t file = (uint32_t)(name.data[1] - 'a') + 1;
    if (guide->count == MOST_VISITS || name.length % 2 == 0)
        return (GuideInclude){directive->hash, names[file], file, NONE};
    vector_push(guide, (Visit){.file = file});
    return (GuideInclude){directive->hash, names[file], file, (uint32_t)guide->count - 1};
}

/* Whether a first branch is skipped follows from its text and its visit, at random. */
static void make_guide(Preprocessor *pp, Guide *guide)
{
    vector_push(guide, (Visit){.file = NONE});
    vector_push(guide, (Visit){.file = 0});
    for (size_t at = VISIT_MAIN; at < guide->count; at++) {
        const SourceFile *source = preprocessor_source(pp, guide->items[at].file);
        vector_each (line, &source->directives) {
            if (line->kind == DIRECTIVE_INCLUDE || line->kind == DIRECTIVE_INCLUDE_NEXT) {
                GuideInclude include = guide_include(guide, source, line);
                vector_push(&guide->items[at].includes, include);
            } else if (line->kind >= DIRECTIVE_IF && line->kind <= DIRECTIVE_IFNDEF &&
                       line->next != NONE && hash_add_number(line->condition, at) % 3 == 0) {
                vector_push(&guide->items[at].skipped,
                            (Range){line->hash, source->directives.items[line->next].last});
            }
        }
    }
}

static void follow(const Tree *tree)
{
    Trace trace = {0};
    Guide guide = {0};
    Harvest harvest = {0};
    Preprocessor *pp = create(&trace, tree, &guide, &harvest);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        trace_file(&trace, tree, names[i]);
    make_guide(pp, &guide);
    let_names_vary(pp, &trace);
    preprocessor_follow(pp);
    check_trace(&trace);
    for (uint32_t file = 0; file < COUNT_OF(names); file++) {
        Facts *facts = harvest_finish_file(&harvest, file);
        fuzz_check_facts(facts, preprocessor_text(pp, file).length);
        vector_each (detail, &facts->details)
            assert(preprocessor_macro_at(pp, file, detail->end - 1) == detail->symbol);
    }
    preprocessor_destroy(pp);
    harvest_release(&harvest);
    guide_release(&guide);
    trace_release(&trace);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    const Tree tree = {.root = FUZZ_ROOT};
    check_tokens(input);
    fuzz_lay_out(input, names, COUNT_OF(names));
    scan(&tree);
    follow(&tree);
}

const FuzzTarget fuzz_target = {.run = run};
