/* Makes up the entries of what is known only by name. */
#include "query/names/internal.h"

#include "query/search/searching.h"

enum { DEFINED = WORD_IS_DEFINED | WORD_IS_DEFINED_PRIVATELY };

static uint32_t classes_in_c(uint32_t kinds)
{
    const uint32_t types =
        1U << KIND_CLASS | 1U << KIND_STRUCT | 1U << KIND_UNION | 1U << KIND_ENUM;
    const uint32_t members =
        1U << KIND_FIELD | 1U << KIND_METHOD | 1U << KIND_CONSTRUCTOR | 1U << KIND_DESTRUCTOR;
    return (kinds & types ? CLASS_TYPE : 0U) | (kinds & members ? CLASS_MEMBER : 0U) |
           (kinds & ~(types | members) ? CLASS_ORDINARY : 0U);
}

uint32_t classes_of(uint32_t kinds, const StoredFile *file)
{
    Syntax syntax = syntax_of(file->path, slice_of(""));
    if (!syntax_is_around_c(syntax))
        return CLASS_FOREIGN;
    uint32_t labels = syntax == SYNTAX_DEVICE_TREE ? kinds & 1U << KIND_LABEL : 0;
    return classes_in_c(kinds & ~labels) | (labels ? CLASS_NODE : 0U);
}

uint32_t entry_classes(const SymbolEntry *entry)
{
    return entry_is_by_name(entry) ? entry->classes : classes_in_c(1U << entry->symbol.kind);
}

static SymbolEntry *known_entry(Query *query, SymbolId id)
{
    uint32_t index = map_get(&query->entry_of_id, id);
    return index == NONE ? NULL : query->entries.items[index];
}

static bool is_shared_namesake(const StoredSymbol *stored, uint32_t classes)
{
    return (classes_in_c(1U << stored->symbol.kind) & classes) &&
           !(stored->symbol.flags & SYMBOL_LOCAL) && (stored->definitions || stored->declarations);
}

SymbolEntry *entry_of_shared_name(Query *query, const char *name, uint32_t classes)
{
    WordKey key = word_key(slice_of(name));
    SymbolEntry *entry = known_entry(query, key | classes);
    if (entry)
        return entry;
    StoredSymbol made = {.symbol = {key | classes, KIND_UNKNOWN, SYMBOL_BY_NAME, name, name}};
    uint32_t kinds = 0;
    WordFiles files = {0};
    STORE_READ(query, store_word_files, key, WORD_IS_DEFINED, &files);
    vector_each (word, &files) {
        if (classes_of(word->kinds, word->file) & classes) {
            made.definitions += word->holds & WORD_HAS_MORE_TAGS ? 2 : 1;
            kinds = kinds ? kinds : word->kinds;
        }
    }
    vector_release(&files);
    made.symbol.kind = kinds ? (SymbolKind)__builtin_ctz(kinds) : KIND_UNKNOWN;
    entry = entry_adopt(query, &made);
    entry->classes = classes;
    return entry;
}

void add_compiled_namesakes(Query *query, const SymbolEntry *shared, Entries *out)
{
    StoredSymbols named = {0};
    STORE_READ(query, store_symbols_named, shared->symbol.name, &query->answers, &named);
    vector_each (stored, &named) {
        SymbolEntry *entry =
            is_shared_namesake(stored, shared->classes) ? entry_adopt(query, stored) : NULL;
        if (entry && file_could_name(query, NULL, &entry->symbol, entry_home_file(query, entry)))
            vector_push(out, entry);
    }
    vector_release(&named);
}

static SymbolId id_of_tag(const FoundTag *found)
{
    enum { FIRST = ALL_CLASSES + 1 };
    uint64_t place = hash_add_string(hash_string(found->file->path), found->tag.scope);
    place = hash_add_number(place, classes_of(1U << found->tag.kind, found->file));
    return word_key(slice_of(found->tag.name)) | (FIRST + (place % (~WORD_KEY_MASK + 1 - FIRST)));
}

SymbolEntry *entry_of_tag(Query *query, const FoundTag *found)
{
    const NameTag *tag = &found->tag;
    SymbolId id = id_of_tag(found);
    SymbolEntry *entry = known_entry(query, id);
    if (entry)
        return entry;
    uint32_t flags = SYMBOL_BY_NAME | (tag->flags & TAG_PRIVATE ? SYMBOL_INTERNAL : 0U);
    const char *qualified =
        *tag->scope ? arena_format(&query->answers, "%s::%s", tag->scope, tag->name) : tag->name;
    entry =
        entry_adopt(query, &(StoredSymbol){.symbol = {id, tag->kind, flags, tag->name, qualified},
                                           .definitions = 1});
    entry->classes = classes_of(1U << tag->kind, found->file);
    entry->tag_file = found->file;
    return entry;
}

static bool is_shown_alone(const NameTag *tag)
{
    return *tag->scope || (tag->flags & TAG_PRIVATE);
}

SymbolId id_shown_for_tag(const FoundTag *found)
{
    if (is_shown_alone(&found->tag))
        return id_of_tag(found);
    return word_key(slice_of(found->tag.name)) | classes_of(1U << found->tag.kind, found->file);
}

SymbolEntry *entry_shown_for_tag(Query *query, const FoundTag *found)
{
    if (is_shown_alone(&found->tag))
        return entry_of_tag(query, found);
    return entry_of_shared_name(query, found->tag.name,
                                classes_of(1U << found->tag.kind, found->file));
}

bool tag_has_entry(const FoundTag *found, const SymbolEntry *entry)
{
    return found->file == entry->tag_file && id_of_tag(found) == entry->symbol.id;
}

/* The index has only a word's key, so its letters come from a file that has it. */
static const char *spelling_in(Query *query, const WordFile *word, WordKey key)
{
    FoundTags tags = {0};
    Scan scan = {0};
    tags_of_word(query, word, key, &tags);
    const char *name = tags.count ? tags.items[0].tag.name : NULL;
    if (!name)
        scan_words(query, word->file, 0, word->file->size, NULL, &scan);
    vector_each (scanned, &scan.words)
        if (!name && word_key(scanned->name) == key)
            name = arena_slice(&query->answers, scanned->name);
    scan_release(&scan);
    vector_release(&tags);
    return name;
}

SymbolEntry *entry_of_name_id(Query *query, SymbolId id)
{
    WordKey key = id & WORD_KEY_MASK;
    uint32_t classes = (uint32_t)(id - key);
    bool is_shared = classes && classes <= ALL_CLASSES;
    WordFiles files = {0};
    FoundTags tags = {0};
    STORE_READ(query, store_word_files, key, WORD_HAS_TAGS | (is_shared ? WORD_IS_USED : 0),
               &files);
    const char *name = is_shared && files.count ? spelling_in(query, files.items, key) : NULL;
    SymbolEntry *entry = name ? entry_of_shared_name(query, name, classes) : NULL;
    for (size_t i = 0; !is_shared && !entry && i < files.count; i++) {
        tags.count = 0;
        tags_of_word(query, &files.items[i], key, &tags);
        vector_each (found, &tags)
            if (!entry && id_of_tag(found) == id)
                entry = entry_of_tag(query, found);
    }
    vector_release(&tags);
    vector_release(&files);
    return entry;
}

void add_named_by_tags(Query *query, const char *target, const StoredFile *file, Entries *out)
{
    const char *name = search_plain_name(target);
    bool is_plain = name == target && !file;
    WordKey key = word_key(slice_of(name));
    WordFiles files = {0};
    FoundTags tags = {0};
    STORE_READ(query, store_word_files, key, WORD_HAS_TAGS | WORD_IS_USED, &files);
    bool is_shared = false;
    vector_each (word, &files) {
        is_shared |= (word->holds & (WORD_IS_DEFINED | WORD_IS_DECLARED)) != 0;
        if ((!file || word->file == file) &&
            (word->holds & (is_plain ? WORD_IS_DEFINED_PRIVATELY : DEFINED)))
            tags_of_word(query, word, key, &tags);
    }
    size_t before = out->count;
    vector_each (found, &tags) {
        SymbolEntry *entry = entry_of_tag(query, found);
        if (is_plain ? found->tag.flags & TAG_PRIVATE : symbol_is_called(&entry->symbol, target))
            vector_push(out, entry);
    }
    if (is_plain && files.count && (is_shared || out->count == before))
        vector_push(out, entry_of_shared_name(query, name, ALL_CLASSES));
    vector_release(&tags);
    vector_release(&files);
}
