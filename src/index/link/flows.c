/* One sweep over the file, with a stack of the declarations that are open. A name or an #include
 * flows into the innermost of them. */
#include "index/link/flows.h"

#include "base/hash.h"
#include "base/sort.h"
#include "facts/bindings.h"
#include "text/lexer.h"

typedef struct {
    SymbolId symbol;
    SymbolKind kind;
    uint32_t end;
    size_t first_earlier; /* its own part of the sweep's list starts there */
} OpenDeclaration;

/* A member may depend on all that stands before it in its type, as an enumerator counts on from the
 * last. This is one such thing. */
typedef struct {
    uint64_t node;
    uint32_t offset;
} Earlier;

/* A macro's call, which may write declarations that are wider than the text of their names. */
typedef struct {
    uint64_t node; /* stands for it and all that its arguments name */
    uint32_t end;
} OpenCall;

typedef struct {
    const LinkSource *source;
    Flows *flows;
    VECTOR(Detail) details; /* by their start, the outer before the inner */
    size_t next_detail, next_include;
    VECTOR(OpenDeclaration) open; /* the first is the file itself */
    VECTOR(Earlier) earlier;
    OpenCall call;
    Slice text;
    Numbers braces;           /* the offsets of the opening ones */
    VECTOR(Include) includes; /* by offset; a #embed line is one without a path */
} Sweep;

/* What an #include line takes from a file, and what the text before that line gives to it. */
static uint64_t file_content(const char *path)
{
    return hash_add_string(1, path);
}

static uint64_t file_context(const char *path)
{
    return hash_add_string(2, path);
}

static void add_flow(Sweep *sweep, uint64_t from, uint64_t to)
{
    vector_push(sweep->flows, (Flow){from, to});
}

static SymbolKind kind_of(const Sweep *sweep, SymbolId id)
{
    const Symbol *symbol = facts_symbol(&sweep->source->facts, id);
    return symbol ? symbol->kind : KIND_UNKNOWN;
}

/* Types do not count, or no struct with a field of a withheld type would have a layout. */
static bool holds_a_value(const Sweep *sweep, const Detail *detail, SymbolKind kind)
{
    if (kind != KIND_FIELD)
        return kind == KIND_MACRO || kind == KIND_ENUMERATOR || kind == KIND_VARIABLE ||
               kind_is_function(kind);
    Slice rest = slice_range(sweep->text, detail->offset, detail->end);
    return memchr(rest.data, '=', rest.length) || memchr(rest.data, '{', rest.length);
}

static void close_before(Sweep *sweep, uint32_t offset)
{
    while (sweep->open.count > 1 && vector_last(&sweep->open).end <= offset)
        sweep->earlier.count = sweep->open.items[--sweep->open.count].first_earlier;
}

/* Where the last opening brace before `offset` stands, or 0. */
static uint32_t last_brace(const Sweep *sweep, uint32_t offset)
{
    size_t after = vector_lower_bound(&sweep->braces, &offset, compare_u32);
    return after ? sweep->braces.items[after - 1] : 0;
}

/* Lets all that came earlier in the innermost type flow into `next`, which then stands for it. An
 * enum without a name is not on the stack, so its brace shows where it starts. */
static void continue_sequence(Sweep *sweep, uint64_t next, uint32_t offset)
{
    const OpenDeclaration *inner = &vector_last(&sweep->open);
    uint32_t start = kind_is_tag(inner->kind) ? 0 : last_brace(sweep, offset);
    for (size_t i = inner->first_earlier; i < sweep->earlier.count; i++)
        if (sweep->earlier.items[i].offset >= start)
            add_flow(sweep, sweep->earlier.items[i].node, next);
    sweep->earlier.count = inner->first_earlier;
    vector_push(&sweep->earlier, (Earlier){next, offset});
}

/* A value that ends in an included or embedded file ends too early in its own. */
static uint32_t end_of_declaration(const Sweep *sweep, const Detail *detail, SymbolKind kind)
{
    if (kind != KIND_VARIABLE && kind != KIND_FIELD && kind != KIND_ENUMERATOR &&
        detail->end > detail->offset)
        return detail->end;
    Lexer lexer = lexer_start(sweep->text, detail->end);
    Token token = lexer_next_code(&lexer);
    while (token.kind != TOKEN_END && (token.in_directive || token.kind != TOKEN_PUNCTUATION ||
                                       !strchr(";,)}", lexer.text.data[token.offset])))
        token = lexer_next_code(&lexer);
    return token.offset;
}

static void open_declaration(Sweep *sweep, const Detail *detail)
{
    close_before(sweep, detail->start);
    SymbolKind kind = kind_of(sweep, detail->symbol);
    OpenDeclaration outer = vector_last(&sweep->open);
    if (sweep->source->withheld && holds_a_value(sweep, detail, kind))
        add_flow(sweep, FLOW_FROM_WITHHELD_TEXT, detail->symbol);
    if (detail->start < sweep->call.end)
        add_flow(sweep, sweep->call.node, detail->symbol);
    if (kind == KIND_ENUMERATOR || kind == KIND_FIELD ||
        (kind == KIND_VARIABLE && kind_is_tag(outer.kind)))
        continue_sequence(sweep, detail->symbol, detail->start);
    /* A class's layout follows from its fields, but not from its methods or constants. */
    if (!kind_is_tag(outer.kind) || kind == KIND_FIELD || kind_is_tag(kind))
        add_flow(sweep, detail->symbol, outer.symbol);
    /* In `const int a = 1, b = 2;` the text of b holds that of a, and they share their start. */
    if (outer.kind != KIND_UNKNOWN && !kind_is_tag(outer.kind) && !kind_is_function(outer.kind))
        add_flow(sweep, outer.symbol, detail->symbol);
    vector_push(&sweep->open,
                (OpenDeclaration){detail->symbol, kind, end_of_declaration(sweep, detail, kind),
                                  sweep->earlier.count});
}

static void draw_on(Sweep *sweep, uint64_t used, uint32_t offset)
{
    add_flow(sweep, used, vector_last(&sweep->open).symbol);
    vector_push(&sweep->earlier, (Earlier){used, offset});
}

static void open_up_to(Sweep *sweep, uint32_t offset)
{
    for (; sweep->next_detail < sweep->details.count &&
           sweep->details.items[sweep->next_detail].start <= offset;
         sweep->next_detail++)
        open_declaration(sweep, &sweep->details.items[sweep->next_detail]);
    close_before(sweep, offset);
}

static void advance(Sweep *sweep, uint32_t offset)
{
    for (; sweep->next_include < sweep->includes.count; sweep->next_include++) {
        const Include *include = &sweep->includes.items[sweep->next_include];
        if (include->offset > offset)
            break;
        open_up_to(sweep, include->offset);
        uint64_t here = hash_add_number(sweep->open.items[0].symbol, include->offset);
        continue_sequence(sweep, here, include->offset);
        if (include->path)
            add_flow(sweep, here, file_context(include->path));
        draw_on(sweep, include->path ? file_content(include->path) : FLOW_FROM_EMBED,
                include->offset);
    }
    open_up_to(sweep, offset);
}

uint32_t end_of_macro_call(Slice text, uint32_t name_end)
{
    Lexer lexer = lexer_start(text, name_end);
    if (!slice_is(token_text(text, lexer_next_code(&lexer)), "("))
        return name_end;
    Token token = {.kind = TOKEN_PUNCTUATION};
    for (size_t depth = 1; depth && token.kind != TOKEN_END;) {
        token = lexer_next_code(&lexer);
        depth += slice_is(token_text(text, token), "(");
        depth -= slice_is(token_text(text, token), ")");
    }
    return token.offset + token.length;
}

static void take_use(Sweep *sweep, const Occurrence *use)
{
    SymbolKind kind = kind_of(sweep, use->symbol);
    /* A function's address tells nothing of its body. */
    if (kind_is_function(kind) && !(use->roles & ROLE_CALL))
        return;
    advance(sweep, use->offset);
    draw_on(sweep, use->symbol, use->offset);
    if (use->offset < sweep->call.end)
        add_flow(sweep, use->symbol, sweep->call.node);
    else if (kind == KIND_MACRO && !kind_is_function(vector_last(&sweep->open).kind)) {
        uint64_t call = hash_add_number(sweep->open.items[0].symbol, use->offset);
        add_flow(sweep, use->symbol, call);
        sweep->call = (OpenCall){call, end_of_macro_call(sweep->text, use->offset + use->length)};
    }
}

/* Finds the braces, and puts the #embed lines among the includes. */
static void read_tokens(Sweep *sweep)
{
    const Facts *facts = &sweep->source->facts;
    size_t next = 0;
    Lexer lexer = lexer_start(sweep->text, 0);
    for (Token token, previous = {0}; (token = lexer_next_code(&lexer)).kind != TOKEN_END;
         previous = token) {
        for (; next < facts->includes.count && facts->includes.items[next].offset <= token.offset;
             next++)
            vector_push(&sweep->includes, facts->includes.items[next]);
        Slice spelling = token_text(sweep->text, token);
        if (!token.in_directive && slice_is(spelling, "{"))
            vector_push(&sweep->braces, token.offset);
        else if (previous.in_directive && previous.starts_line && slice_is(spelling, "embed"))
            vector_push(&sweep->includes, (Include){.offset = token.offset});
    }
}

static int compare_extents(const void *left, const void *right)
{
    const Detail *a = left;
    const Detail *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->symbol, b->symbol);
}

SymbolId flows_variable_of_table(const Attachment *attachment)
{
    if (attachment->kind != ATTACHMENT_TABLE)
        return 0;
    Reader block = wire_reader(attachment->bytes);
    return attachment->ordinal ? wire_hash(&block) : attachment->key;
}

uint64_t flows_macro_tokens(uint32_t key)
{
    return hash_add_number(3, key);
}

uint64_t flows_branches_of_file(uint64_t path_hash)
{
    return hash_add_number(4, path_hash);
}

/* A call holds a digest of each macro from outside the tree, by which a short one could be guessed.
 * An #include holds offsets in the file that it reads. */
static void add_preprocessor_flows(Sweep *sweep)
{
    const LinkSource *source = sweep->source;
    Bindings bindings = {0};
    vector_each (call, &source->facts.macro_calls) {
        bindings_decode(call->bindings, call->length, &bindings);
        vector_each (macro, &bindings.outside) {
            uint64_t tokens = flows_macro_tokens((uint32_t)(*macro >> 32));
            add_flow(sweep, tokens, tokens);
        }
    }
    bindings_release(&bindings);
    vector_each (attachment, &source->facts.attachments)
        if (attachment->kind == ATTACHMENT_BRANCHES)
            add_flow(sweep, flows_branches_of_file(attachment->key),
                     flows_branches_of_file(attachment->key));
    if (!source->withheld)
        return;
    add_flow(sweep, FLOW_FROM_WITHHELD_TEXT, flows_branches_of_file(hash_string(source->path)));
    vector_each (detail, &source->facts.details)
        if (kind_of(sweep, detail->symbol) == KIND_MACRO)
            add_flow(sweep, FLOW_FROM_WITHHELD_TEXT,
                     flows_macro_tokens(binding_key(detail->symbol)));
}

void flows_find(const LinkSource *source, Flows *flows)
{
    const Facts *facts = &source->facts;
    Sweep sweep = {.source = source, .flows = flows, .text = buffer_slice(&source->text)};
    vector_push(&sweep.open,
                (OpenDeclaration){file_content(source->path), KIND_UNKNOWN, UINT32_MAX, 0});
    vector_push(&sweep.earlier, (Earlier){file_context(source->path), 0});
    read_tokens(&sweep);
    if (source->withheld)
        add_flow(&sweep, FLOW_FROM_WITHHELD_TEXT, file_content(source->path));
    vector_each (detail, &facts->details) {
        add_flow(&sweep, detail->symbol, detail->symbol);
        if (detail_is_declaration(detail))
            vector_push(&sweep.details, *detail);
    }
    vector_sort(&sweep.details, compare_extents);
    vector_each (occurrence, &facts->occurrences)
        if (occurrence->roles & (ROLE_USE | ROLE_CALL))
            take_use(&sweep, occurrence);
    advance(&sweep, UINT32_MAX);
    add_preprocessor_flows(&sweep);

    vector_each (relation, &facts->relations)
        if (relation->kind == RELATION_TWIN)
            add_flow(&sweep, relation->from, relation->to);
    vector_each (attachment, &facts->attachments) {
        SymbolId variable = flows_variable_of_table(attachment);
        if (variable)
            add_flow(&sweep, source->withheld ? FLOW_FROM_WITHHELD_TEXT : variable, variable);
    }
    vector_release(&sweep.details);
    vector_release(&sweep.open);
    vector_release(&sweep.braces);
    vector_release(&sweep.includes);
    vector_release(&sweep.earlier);
}
