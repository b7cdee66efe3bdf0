/* Each file is reduced to a summary: its flows, the hashes of its names, and what pasted_names.h
 * needs. The cache keeps the summaries, so an update reads the facts of only the files that
 * changed. */
#include "index/link/secrets.h"

#include "base/chains.h"
#include "base/hash.h"
#include "base/sort.h"
#include "facts/bindings.h"
#include "index/link/flows.h"
#include "index/link/pasted_names.h"
#include "text/lexer.h"

#include <sys/random.h>

/* Raise it when the same text and facts come to give another summary. */
enum { SUMMARY_REVISION = 3 };

void secrets_release(Secrets *secrets)
{
    map_release(&secrets->symbols);
    map_release(&secrets->names);
    map_release(&secrets->hidden_names);
    vector_release(&secrets->digests);
}

/* ---- Finding them ---- */

static inline int compare_flows(const void *left, const void *right)
{
    const Flow *a = left;
    const Flow *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

static void summarize(const LinkInput *input, const LinkSource *source, Buffer *summary)
{
    pasted_names_summarize(input, source, summary);
    /* Guessed facts come without figures (see inventory_add_guess), so only their names matter. */
    if (source->role != FILE_COMPILED)
        return;
    Flows flows = {0};
    flows_find(source, &flows);
    vector_merge_sort(&flows, compare_flows);
    vector_unique(&flows, compare_flows);
    wire_put_number(summary, flows.count);
    vector_each (flow, &flows) {
        wire_put_hash(summary, flow->from);
        wire_put_hash(summary, flow->to);
    }
    vector_release(&flows);

    Map spelled = {0};
    vector_each (occurrence, &source->facts.occurrences)
        if (!(occurrence->roles & ROLE_IMPLICIT) || (occurrence->roles & ROLE_DEFINITION))
            map_add(&spelled, occurrence->symbol);
    vector_each (symbol, &source->facts.symbols)
        if (map_has(&spelled, symbol->id) && !symbol_is_bare_name(symbol))
            wire_put_hash(summary, hash_string(symbol->name));
    map_release(&spelled);
}

static bool get_summary(const LinkInput *input, const LinkFile *file, Buffer *summary, Error *error)
{
    uint64_t key = hash_add_number(hash_add_string(SUMMARY_REVISION, file->path), file->withheld);
    key = hash_add_number(hash_add_number(key, file->text_hash), file->facts_digest);
    key = hash_add_number(key, file->role);
    key = hash_add_number(key, map_pair(input->guess_read_withheld, input->flags_withheld));
    if (input->cache)
        vector_push(input->cache_keys, key);
    if (input->cache && cache_get(input->cache, SHELF_MANIFESTS, key, summary))
        return true;
    LinkSource source;
    bool is_read = source_read(&source, input, file, error);
    buffer_set_length(summary, 0);
    if (is_read)
        summarize(input, &source, summary);
    /* A file that changed meanwhile is read without its facts. */
    if (is_read && input->cache && source.facts.active.count)
        cache_put(input->cache, SHELF_MANIFESTS, key, buffer_slice(summary));
    source_release(&source);
    return is_read;
}

/* What the summaries say, taken together. */
typedef struct {
    Flows flows;
    Hashes nameless_words; /* the names in TEXT_NAMELESS files */
    PastedNames pasted;
} Findings;

static void add_summary(Secrets *secrets, const LinkFile *file, Slice summary, Findings *findings)
{
    Reader reader = wire_reader(summary);
    pasted_names_add(&findings->pasted, &reader);
    for (size_t left = file->role == FILE_COMPILED ? wire_count(&reader) : 0; left; left--) {
        Flow flow = {.from = wire_hash(&reader)};
        flow.to = wire_hash(&reader);
        vector_push(&findings->flows, flow);
    }
    while (reader.at < reader.end) {
        uint64_t name = wire_hash(&reader);
        if (file->withheld == TEXT_NAMELESS)
            vector_push(&findings->nameless_words, name);
        else
            map_add(&secrets->names, name);
    }
}

/* Gives a digest of the hidden names. A symbol that has a pasted one also starts a flow, since a
 * table would have the name among its columns or cells. */
static uint64_t find_hidden_names(Secrets *secrets, Findings *findings)
{
    Hashes *hidden = &findings->nameless_words;
    Hashes symbols = {0};
    vector_keep_if(name, hidden, !map_has(&secrets->names, *name));
    pasted_names_find_secret(&findings->pasted, hidden, &symbols);
    vector_each (symbol, &symbols)
        vector_push(&findings->flows, (Flow){FLOW_FROM_WITHHELD_TEXT, *symbol});
    vector_release(&symbols);
    uint64_t digest = 0;
    vector_each (name, hidden)
        digest += map_add(&secrets->hidden_names, *name) ? *name : 0;
    return digest;
}

/* Marks all that can be reached from withheld text. */
static void follow_flows(const Flows *flows, Map *reached)
{
    Chains by_source = {0};
    vector_each (flow, flows)
        chains_add(&by_source, flow->from);
    Hashes pending = {0};
    vector_push(&pending, FLOW_FROM_WITHHELD_TEXT);
    while (pending.count) {
        uint64_t from = pending.items[--pending.count];
        chains_each (at, &by_source, from)
            if (map_add(reached, flows->items[at].to))
                vector_push(&pending, flows->items[at].to);
    }
    vector_release(&pending);
    chains_release(&by_source);
}

/* The index stores digests of each file's text and facts. With a random number in them, which only
 * the cache keeps, nobody can use them to try guesses at a short secret. */
static uint64_t salt_of(const LinkInput *input)
{
    uint64_t key = hash_string("the salt of digests");
    uint64_t salt = input->cache ? cache_get_hash(input->cache, key) : 0;
    if (!salt && getentropy(&salt, sizeof salt) == 0 && input->cache)
        cache_put_hash(input->cache, key, salt);
    if (input->cache)
        vector_push(input->cache_keys, key);
    return salt;
}

static bool has_withheld_facts(const LinkInput *input)
{
    vector_each (file, &input->files)
        if (file->withheld && file->role != FILE_TEXT)
            return true;
    return input->embeds_withheld || input->flags_withheld || input->guess_read_withheld;
}

bool secrets_find(Secrets *secrets, const LinkInput *input, Error *error)
{
    *secrets = (Secrets){.has_flags = input->flags_withheld};
    if (!has_withheld_facts(input))
        return true;
    Findings findings = {0};
    Flows *flows = &findings.flows;
    vector_reserve(flows, 1);
    if (input->embeds_withheld)
        vector_push(flows, (Flow){FLOW_FROM_WITHHELD_TEXT, FLOW_FROM_EMBED});
    VECTOR(size_t) flow_ends = {0};
    Buffer summary = {0};
    uint64_t all_facts = 0;
    bool is_read = true;
    vector_each (file, &input->files) {
        buffer_set_length(&summary, 0);
        if (is_read && role_has_facts(file->role))
            is_read = get_summary(input, file, &summary, error);
        if (summary.length)
            add_summary(secrets, file, buffer_slice(&summary), &findings);
        vector_push(&flow_ends, flows->count);
        all_facts += file->facts_digest;
    }
    uint64_t common = salt_of(input) + secrets->has_flags + find_hidden_names(secrets, &findings);
    follow_flows(flows, &secrets->symbols);

    for (size_t file = 0, at = input->embeds_withheld; file < flow_ends.count; file++) {
        const LinkFile *linked = &input->files.items[file];
        /* Which words a withheld file keeps depends on the names in all the others. */
        uint64_t digest = common + (linked->withheld ? all_facts : 0);
        for (; at < flow_ends.items[file]; at++)
            digest += map_has(&secrets->symbols, flows->items[at].to) ? flows->items[at].to : 0;
        vector_push(&secrets->digests, linked->role == FILE_TEXT ? 0 : digest);
    }
    buffer_release(&summary);
    vector_release(&flow_ends);
    vector_release(&findings.nameless_words);
    pasted_names_release(&findings.pasted);
    vector_release(flows);
    return is_read;
}

/* ---- Removing them ---- */

void secrets_blank_detail(Detail *detail)
{
    *detail = (Detail){.offset = detail->offset,
                       .start = detail->start,
                       .end = detail->end,
                       .symbol = detail->symbol,
                       .signature = ""};
}

static void blank_bindings(const Secrets *secrets, Facts *facts)
{
    Bindings bindings = {0};
    Buffer bytes = {0};
    bool has_changed = false;
    vector_each (call, &facts->macro_calls) {
        bool is_secret = false;
        bindings_decode(call->bindings, call->length, &bindings);
        vector_each (macro, &bindings.outside) {
            uint32_t key = (uint32_t)(*macro >> 32);
            if (map_has(&secrets->symbols, flows_macro_tokens(key))) {
                *macro = map_pair(key, 0);
                is_secret = has_changed = true;
            }
        }
        for (size_t i = 0; secrets->has_flags && i < bindings.flags.count; i++) {
            const char *flag = bindings.flags.items[i];
            bindings.flags.items[i] =
                arena_slice(&facts->arena, (Slice){flag, strcspn(flag, " (")});
            is_secret = has_changed = true;
        }
        if (!is_secret)
            continue;
        buffer_set_length(&bytes, 0);
        bindings_encode(&bindings, &bytes);
        call->bindings = (Slice){arena_slice(&facts->arena, buffer_slice(&bytes)), bytes.length};
    }
    if (has_changed)
        facts_normalize(facts);
    buffer_release(&bytes);
    bindings_release(&bindings);
}

static bool is_secret_attachment(const Secrets *secrets, const Attachment *attachment)
{
    return map_has(&secrets->symbols, attachment->kind == ATTACHMENT_BRANCHES
                                          ? flows_branches_of_file(attachment->key)
                                          : flows_variable_of_table(attachment));
}

/* Gives `name` itself if it has no hidden word. */
static const char *masked(const Secrets *secrets, Arena *arena, const char *name)
{
    Buffer result = {0};
    for (const char *at = name; *at;) {
        Slice word = {at, 0};
        while (is_word_byte(at[word.length]))
            word.length++;
        word.length = MAX(word.length, 1);
        bool is_hidden = map_has(&secrets->hidden_names, hash_slice(word));
        buffer_add_slice(&result, is_hidden ? slice_of("(private)") : word);
        at += word.length;
    }
    if (!string_equal(buffer_string(&result), name))
        name = arena_slice(arena, buffer_slice(&result));
    buffer_release(&result);
    return name;
}

static bool is_hidden_bare_name(const Secrets *secrets, const Symbol *symbol)
{
    return symbol && symbol_is_bare_name(symbol) &&
           map_has(&secrets->hidden_names, hash_string(symbol->name));
}

/* `#if CAT(HAS_, PIN)` tests a macro that is only a name, so that cannot be masked, and goes. */
static void remove_hidden_names(const Secrets *secrets, Facts *facts)
{
    vector_keep_if(occurrence, &facts->occurrences,
                   !(occurrence->roles & ROLE_IMPLICIT) ||
                       !is_hidden_bare_name(secrets, facts_symbol(facts, occurrence->symbol)));
    vector_each (detail, &facts->details)
        detail->signature = masked(secrets, &facts->arena, detail->signature);
    facts_normalize(facts);
}

void secrets_remove_figures(const Secrets *secrets, LinkSource *source)
{
    if (secrets->hidden_names.count)
        remove_hidden_names(secrets, &source->facts);
    if (!secrets->symbols.count && !secrets->has_flags)
        return;
    vector_each (detail, &source->facts.details)
        if (source->withheld || map_has(&secrets->symbols, detail->symbol))
            secrets_blank_detail(detail);
    vector_keep_if(attachment, &source->facts.attachments,
                   !source->withheld && !is_secret_attachment(secrets, attachment));
    if (source->withheld)
        source->facts.macro_calls.count = 0;
    blank_bindings(secrets, &source->facts);
}

static bool is_unknown_word(const Secrets *secrets, const Symbol *symbol)
{
    return is_hidden_bare_name(secrets, symbol) ||
           (symbol_is_bare_name(symbol) && !map_has(&secrets->names, hash_string(symbol->name)));
}

static void remove_unknown_words(const Secrets *secrets, LinkSource *source)
{
    Facts *facts = &source->facts;
    Map unknown = {0};
    vector_each (relation, &facts->relations)
        map_put(&unknown, relation->to, false);
    vector_each (symbol, &facts->symbols)
        map_intern(&unknown, symbol->id, is_unknown_word(secrets, symbol));
    vector_keep_if(symbol, &facts->symbols, map_get(&unknown, symbol->id) != true);
    vector_keep_if(occurrence, &facts->occurrences, map_get(&unknown, occurrence->symbol) != true);
    vector_keep_if(mention, &source->mentions, !is_unknown_word(secrets, &mention->name));
    map_release(&unknown);
}

void secrets_remove_words(const Secrets *secrets, LinkSource *source)
{
    if (source->withheld == TEXT_NAMELESS) {
        facts_release(&source->facts);
        source->facts = (Facts){0};
        source->mentions.count = source->inactive.count = 0;
    } else if (source->withheld) {
        remove_unknown_words(secrets, source);
    }
    if (!secrets->hidden_names.count)
        return;
    vector_each (symbol, &source->facts.symbols) {
        if (symbol_is_bare_name(symbol))
            continue;
        symbol->name = masked(secrets, &source->facts.arena, symbol->name);
        symbol->qualified = masked(secrets, &source->facts.arena, symbol->qualified);
    }
}
