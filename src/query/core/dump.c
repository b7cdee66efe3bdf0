/* Tells the facts a chunk at a time, and forgets the symbols whenever it has met many. */
#include "query/core/dump.h"

#include "query/tables/internal.h"
#include "store/mentions.h"
#include "store/word_sums.h"

typedef struct {
    Query *query;
    const FactVisitor *visitor;
    NamedMentions mentions;
    size_t mentions_told;
    WordSums words;

    const StoredFile *file; /* being read */
    ChunkFacts facts;
} Dump;

static FactSymbol identify(const Dump *dump, SymbolEntry *entry)
{
    Position home =
        dump->visitor->wants_only_names ? (Position){0} : entry_home(dump->query, entry);
    return (FactSymbol){&entry->symbol, home.path && tree_holds(home.path) ? home : (Position){0}};
}

static void tell(const Dump *dump, const Fact *fact)
{
    dump->visitor->take(dump->visitor->context, dump->file->path, fact);
}

static Fact fact_at(const Dump *dump, FactKind kind, uint32_t offset, uint32_t length)
{
    Position place = position_at(dump->query, dump->file, offset);
    return (Fact){.kind = kind, .line = place.line, .column = place.column, .length = length};
}

/* Tells the fact of each symbol that `id` stands for. */
static void tell_of(const Dump *dump, SymbolId id, Fact *fact)
{
    EntryList meanings = meanings_of(dump->query, id);
    for (size_t i = 0; i < meanings.count; i++) {
        fact->subject = identify(dump, meanings.items[i]);
        tell(dump, fact);
    }
}

static void tell_occurrence(const Dump *dump, const Occurrence *occurrence)
{
    Query *query = dump->query;
    Fact fact = fact_at(dump, FACT_OCCURRENCE, occurrence->offset, occurrence->length);
    const SymbolEntry *container = entry_find(query, occurrence->container);
    fact.container = container ? &container->symbol : NULL;
    fact.roles = occurrence->roles;
    tell_of(dump, occurrence->symbol, &fact);
    if (dump->visitor->wants_only_names)
        return;

    SymbolEntry *defined =
        fact.roles & ROLE_DEFINITION ? entry_find(query, occurrence->symbol) : NULL;
    Verdict verdict = defined ? entry_verdict(query, defined) : (Verdict){0};
    if (verdict.unreferenced || verdict.doubt.kind != DOUBT_NONE) {
        Fact mark = {.kind = FACT_MARK, .line = fact.line, .column = fact.column};
        mark.doubt = verdict.doubt.kind;
        tell_of(dump, occurrence->symbol, &mark);
    }
}

static void tell_tag(const Dump *dump, const NameTag *tag)
{
    Fact fact = fact_at(dump, FACT_TAG, tag->offset, tag->length);
    Buffer spelling = {0};
    if (!*tag->name)
        add_file_text(dump->query, dump->file, tag->offset, tag->offset + tag->length, &spelling);
    fact.text = *tag->name ? slice_of(tag->name) : buffer_slice(&spelling);
    fact.tag = tag;
    tell(dump, &fact);
    buffer_release(&spelling);
}

static void tell_macro_calls(const Dump *dump)
{
    Bindings bindings = {0};
    vector_each (call, &dump->facts.macro_calls) {
        Fact fact = fact_at(dump, FACT_MACRO_CALL, call->offset, call->length);
        fact.bindings = &bindings;
        if (bindings_decode(call->bindings, call->length, &bindings))
            tell(dump, &fact);
        else
            query_report_damage(dump->query, "a macro's call", dump->file);
    }
    bindings_release(&bindings);
}

static void tell_branches(const Dump *dump, const StoredAttachment *attachment)
{
    SpanRows branches = {0};
    Fact fact = fact_at(dump, FACT_BRANCHES, attachment->offset, 0);
    fact.branches = &branches;
    branches_load(dump->query, attachment, &branches);
    tell(dump, &fact);
    vector_release(&branches);
}

static void tell_chunk(Dump *dump, uint32_t chunk)
{
    chunk_read_facts(dump->query, dump->file, chunk, &dump->facts);
    vector_each (occurrence, &dump->facts.occurrences)
        entry_note_definition(dump->query, dump->file, occurrence);
    vector_each (occurrence, &dump->facts.occurrences)
        tell_occurrence(dump, occurrence);
    vector_each (tag, &dump->facts.tags)
        tell_tag(dump, tag);
    if (dump->visitor->wants_only_names)
        return;
    vector_each (detail, &dump->facts.details) {
        if (!detail->known)
            continue;
        Fact fact = fact_at(dump, FACT_DETAIL, detail->offset, 0);
        fact.detail = detail;
        tell_of(dump, detail->symbol, &fact);
    }
    vector_each (include, &dump->facts.includes) {
        Fact fact = fact_at(dump, FACT_INCLUDE, include->offset, include->length);
        fact.text = slice_of(include->path);
        tell(dump, &fact);
    }
    tell_macro_calls(dump);
    vector_each (span, &dump->facts.inactive) {
        Fact fact = fact_at(dump, FACT_INACTIVE, span->start, span->end - span->start);
        tell(dump, &fact);
    }
}

static void tell_mentions(Dump *dump, uint32_t chunk)
{
    for (; dump->mentions_told < dump->mentions.count; dump->mentions_told++) {
        const NamedMention *named = &dump->mentions.items[dump->mentions_told];
        const Mention *mention = &named->mention;
        if (strcmp(mention->file->path, dump->file->path) < 0)
            continue; /* Its file is not dumped. */
        if (mention->file != dump->file || mention->line >= dump->file->chunks[chunk + 1].line)
            break;
        tell(dump, &(Fact){.kind = FACT_MENTION,
                           .line = mention->line,
                           .doubt = doubt_of_mention(mention->reason),
                           .text = slice_of(named->name)});
    }
}

const Symbol *fact_table_symbol(const FactTable *table, SymbolId id)
{
    const SymbolEntry *entry = entry_find(table->query, id);
    return entry ? &entry->symbol : NULL;
}

static void tell_table(const Dump *dump, const StoredAttachment *attachment)
{
    LoadedBlock loaded = {0};
    TableHead head;
    Fact fact = fact_at(dump, FACT_TABLE, attachment->offset, 0);
    if (attachment->ordinal) {
        block_load(dump->query, attachment, &loaded);
        fact.table = (FactTable){dump->query, loaded.block.variable, .block = &loaded.block};
    } else {
        head = head_load(dump->query, attachment, &loaded.arena);
        fact.table = (FactTable){dump->query, attachment->key, .head = &head};
    }
    tell(dump, &fact);
    block_release(&loaded);
}

static void tell_relations(const Dump *dump)
{
    Relations relations = {0};
    STORE_READ(dump->query, store_file_relations, dump->file, &relations);
    vector_each (relation, &relations) {
        if (relation->kind == RELATION_TWIN)
            continue;
        Fact fact = {
            .kind = FACT_RELATION, .relation = relation->kind, .handover = relation->handover};
        EntryList objects = meanings_of(dump->query, relation->to);
        for (size_t i = 0; i < objects.count; i++) {
            fact.object = identify(dump, objects.items[i]);
            tell_of(dump, relation->from, &fact);
        }
    }
    vector_release(&relations);
}

static void tell_layouts(const Dump *dump)
{
    StoredAttachments found = {0};
    Arena arena = {0};
    ClassLayouts layouts = {0};
    STORE_READ(dump->query, store_attachments_in, ATTACHMENT_RECORDS, dump->file, 0, 1, &found);
    vector_each (attachment, &found) {
        if (attachment->ordinal != LAYOUTS_ORDINAL)
            continue;
        layouts_load(dump->query, attachment, &arena, &layouts);
        vector_each (field, &layouts.fields)
            tell(dump,
                 &(Fact){.kind = FACT_LAYOUT, .class_name = layouts.class_name, .layout = field});
    }
    vector_release(&layouts.fields);
    arena_release(&arena);
    vector_release(&found);
}

static void tell_of_whole_file(const Dump *dump)
{
    const StoredFile *file = dump->file;
    tell(dump, &(Fact){.kind = FACT_FILE,
                       .length = file->size,
                       .basis = stored_has_facts(file) ? file_basis(file) : BASIS_NAME,
                       .withheld = file->withheld});
    WordSum words = word_sum_of(&dump->words, file);
    if (words.count)
        tell(dump,
             &(Fact){.kind = FACT_WORDS, .word_count = words.count, .word_digest = words.digest});
    tell_relations(dump);
    tell_layouts(dump);
}

static bool tell_file(Dump *dump)
{
    const StoredFile *file = dump->file;
    StoredAttachments tables = {0};
    StoredAttachments includes = {0};
    if (!dump->visitor->wants_only_names) {
        tell_of_whole_file(dump);
        tables = table_attachments_before(dump->query, file, UINT32_MAX);
        STORE_READ(dump->query, store_attachments_in, ATTACHMENT_BRANCHES, file, 0, UINT32_MAX,
                   &includes);
    }
    size_t told = 0;
    size_t includes_told = 0;
    bool goes_on = true;
    for (uint32_t chunk = 0; goes_on && chunk < file->chunk_count; chunk++) {
        tell_chunk(dump, chunk);
        tell_mentions(dump, chunk);
        for (; told < tables.count && tables.items[told].offset < file->chunks[chunk + 1].offset;
             told++)
            tell_table(dump, &tables.items[told]);
        for (; includes_told < includes.count &&
               includes.items[includes_told].offset < file->chunks[chunk + 1].offset;
             includes_told++)
            tell_branches(dump, &includes.items[includes_told]);
        goes_on = !dump->query->failed && dump->visitor->end_batch(dump->visitor->context);
        entries_trim(dump->query);
    }
    vector_release(&tables);
    vector_release(&includes);
    return goes_on;
}

bool query_dump(Query *query, bool all, const FactVisitor *visitor, Error *error)
{
    Dump dump = {.query = query, .visitor = visitor};
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, "", &files);
    if (!visitor->wants_only_names) {
        STORE_READ(query, store_all_mentions, &query->answers, &dump.mentions);
        STORE_READ(query, store_word_sums, &dump.words);
    }
    vector_each (file, &files) {
        dump.file = *file;
        if ((all || tree_holds(dump.file->path)) && !tell_file(&dump))
            break;
    }
    vector_release(&files);
    chunk_facts_release(&dump.facts);
    vector_release(&dump.mentions);
    word_sums_release(&dump.words);
    return query_check(query, error);
}
