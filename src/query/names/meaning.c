/* What a word could mean. The nearest definitions hide all others: a local of the same function,
 * then those of the word's own file, and only then those that any file can see. */
#include "query/names/internal.h"

#include "base/path.h"

/* Telling which of a name's symbols are in sight costs a look at each. */
enum { FEW_NAMESAKES = 16 };

typedef struct {
    Query *query;
    const StoredFile *file;
    const Word *word;
    const char *name;
    uint32_t classes;
} Meaning;

static uint32_t classes_of_word(const StoredFile *file, const Word *word)
{
    Syntax syntax = syntax_of(file->path, slice_of(""));
    if (!syntax_is_around_c(syntax))
        return CLASS_FOREIGN;
    if (word->kind == WORD_MEMBER)
        return CLASS_MEMBER;
    if (word->kind == WORD_TYPE_NAME)
        return CLASS_TYPE;
    if (word->kind == WORD_LABEL && syntax == SYNTAX_DEVICE_TREE)
        return CLASS_NODE;
    const char *extension = path_extension(file->path);
    if ((syntax != SYNTAX_C && syntax != SYNTAX_TABLEGEN) || word->kind != WORD_PLAIN ||
        string_equal(extension, ".c"))
        return CLASS_ORDINARY;
    /* C++ names types and members bare. In a header of C, that would link each parameter. */
    bool may_be_member = word->is_called || !string_equal(extension, ".h");
    return CLASS_ORDINARY | CLASS_TYPE | (may_be_member ? CLASS_MEMBER : 0U);
}

/* For a word in a skipped branch of a compiled function: its last local of that name so far. */
static SymbolEntry *find_local(const Meaning *meaning)
{
    Query *query = meaning->query;
    uint32_t offset = meaning->word->offset;
    if (!stored_has_facts(meaning->file) || !(meaning->classes & CLASS_ORDINARY))
        return NULL;
    SymbolId function = name_container(query, meaning->file, offset);
    const ChunkFacts *facts = facts_at_offset(query, meaning->file, offset);
    OccurrenceList before = occurrences_between(facts, 0, function ? offset : 0);
    for (size_t i = before.count; i > 0 && before.items[i - 1].symbol != function; i--) {
        const Occurrence *occurrence = &before.items[i - 1];
        SymbolEntry *entry =
            occurrence->container == function && occurrence->length == meaning->word->length
                ? entry_find(query, occurrence->symbol)
                : NULL;
        if (entry && (entry->symbol.flags & SYMBOL_LOCAL) &&
            string_equal(entry->symbol.name, meaning->name))
            return entry;
    }
    return NULL;
}

/* A device tree's label is defined once for each family of boards, so only what the file includes
 * counts as its own. Gives whether another file shares a definition. */
static bool add_own_tags(const Meaning *meaning, Entries *out)
{
    Query *query = meaning->query;
    WordKey key = word_key(meaning->word->name);
    WordFiles files = {0};
    FoundTags tags = {0};
    bool is_shared = false;
    STORE_READ(query, store_word_files, key, WORD_IS_DEFINED | WORD_IS_DEFINED_PRIVATELY, &files);
    vector_each (word, &files) {
        bool is_own = meaning->classes == CLASS_NODE
                          ? file_is_included(query, meaning->file, word->file)
                          : word->file == meaning->file;
        if (is_own)
            tags_of_word(query, word, key, &tags);
        else if (!is_shared && (word->holds & WORD_IS_DEFINED))
            is_shared = classes_of(word->kinds, word->file) & meaning->classes;
    }
    vector_each (found, &tags) {
        uint32_t classes = classes_of(1U << found->tag.kind, found->file);
        /* An option or a compatible string is one thing, wherever it is defined. */
        bool is_one_thing = found->tag.kind == KIND_OPTION || found->tag.kind == KIND_COMPATIBLE;
        is_shared |= is_one_thing;
        if (!(found->tag.flags & TAG_DECLARATION) && (classes & meaning->classes) && !is_one_thing)
            vector_push(out, entry_of_tag(query, found));
    }
    vector_release(&tags);
    vector_release(&files);
    return is_shared;
}

/* Puts those of the word's own file in `own`. False if there were too many to look at. */
static bool add_compiled(const Meaning *meaning, bool is_quick, Entries *own, Entries *others)
{
    Query *query = meaning->query;
    StoredSymbols named = {0};
    STORE_READ(query, store_symbols_named, meaning->name, &query->answers, &named);
    vector_keep_if(stored, &named,
                   entry_classes(&(SymbolEntry){.symbol = stored->symbol}) & meaning->classes);
    bool is_done = !is_quick || named.count <= FEW_NAMESAKES;
    for (size_t i = 0; is_done && i < named.count; i++) {
        SymbolEntry *entry = entry_adopt(query, &named.items[i]);
        const StoredFile *home = entry_home_file(query, entry);
        if (home == meaning->file && entry->definitions)
            vector_push(own, entry);
        else if (file_could_name(query, NULL, &entry->symbol, home))
            vector_push(others, entry);
    }
    vector_release(&named);
    return is_done;
}

void word_meanings(Query *query, const StoredFile *file, const Word *word, bool is_quick,
                   Entries *out)
{
    const Meaning meaning = {query, file, word, arena_slice(&query->answers, word->name),
                             classes_of_word(file, word)};
    SymbolEntry *local = find_local(&meaning);
    if (local) {
        vector_push(out, local);
        return;
    }
    size_t before = out->count;
    Entries others = {0};
    bool is_shared = add_own_tags(&meaning, out);
    is_shared |= !add_compiled(&meaning, is_quick, out, &others);
    if (out->count == before && !word_is_a_local(query, file, word)) {
        vector_each (entry, &others)
            vector_push(out, *entry);
        if (is_shared)
            vector_push(out, entry_of_shared_name(query, meaning.name, meaning.classes));
    }
    vector_release(&others);
}

void add_named_at(Query *query, const StoredFile *file, uint32_t offset, Entries *out)
{
    FoundTags tags = {0};
    size_t before = out->count;
    tags_in_chunk(query, file, stored_chunk_of_offset(file, offset), NULL, &tags);
    vector_each (found, &tags)
        if (offset - found->tag.offset < found->tag.length)
            vector_push(out, entry_shown_for_tag(query, found));
    vector_release(&tags);
    Scan scan = {0};
    if (out->count == before)
        scan_words(query, file, offset, offset + 1, NULL, &scan);
    vector_each (word, &scan.words) {
        if (offset - word->offset >= word->length || word->kind >= WORD_PATH)
            continue;
        word_meanings(query, file, word, false, out);
        if (out->count == before && !word_is_a_local(query, file, word))
            vector_push(out, entry_of_shared_name(query, arena_slice(&query->answers, word->name),
                                                  classes_of_word(file, word)));
    }
    scan_release(&scan);
}
