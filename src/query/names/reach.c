/* Which words and tags could be a symbol's. Only the name ties them to it, so this goes by what
 * each file can see: a static is out of sight in other sources, and a local in any other file. */
#include "query/names/internal.h"

#include "base/path.h"
#include "text/file_language.h"

static void load_units(Query *query)
{
    if (query->sources.count)
        return;
    Arena arena = {0};
    StoredUnits units = {0};
    STORE_READ(query, store_units, &arena, &units);
    vector_keep_if(unit, &units, unit_is_built(unit));
    vector_each (unit, &units) {
        map_add(&query->sources, hash_string(unit->path));
        map_add(&query->built_folders, hash_string(path_folder(&arena, unit->path)));
    }
    vector_release(&units);
    arena_release(&arena);
}

/* Whether it is compiled by itself, as opposed to a header. A guessed unit may be a header. */
static bool is_source(Query *query, const StoredFile *file)
{
    load_units(query);
    if (file->role == FILE_COMPILED)
        return map_has(&query->sources, hash_string(file->path));
    return is_named_like_a_source(file->path);
}

/* As a test does that needs a source's statics. */
static bool names_the_file(Query *query, const StoredFile *file, const StoredFile *named)
{
    WordKey key = word_key(slice_of(path_name(named->path)));
    if (query->file_name_key != key) {
        query->file_name_key = key;
        WordFiles files = {0};
        STORE_READ(query, store_word_files, key, WORD_IS_FILE_NAME, &files);
        map_release(&query->files_with_the_name);
        vector_each (word, &files)
            map_add(&query->files_with_the_name, word->file->id);
        vector_release(&files);
    }
    return map_has(&query->files_with_the_name, file->id);
}

bool file_could_name(Query *query, const StoredFile *file, const Symbol *symbol,
                     const StoredFile *home)
{
    if (file && file == home)
        return true;
    if ((symbol->flags & SYMBOL_LOCAL) ||
        (home && file_language(home->path) && !(file && file_language(file->path))))
        return false;
    bool links = (kind_is_function(symbol->kind) || symbol->kind == KIND_VARIABLE) &&
                 !(symbol->flags & SYMBOL_INTERNAL);
    if (links || !home || !is_source(query, home))
        return true;
    if (!file)
        return false;
    /* A header may be included after the source has defined what the header names. */
    return (syntax_of(file->path, slice_of("")) == SYNTAX_C && !is_source(query, file)) ||
           names_the_file(query, file, home) || names_the_file(query, home, file);
}

static bool use_could_mean(Query *query, const WordFile *word, SymbolEntry *entry)
{
    if (entry_is_by_name(entry))
        return !(entry->symbol.flags & SYMBOL_INTERNAL) || word->file == entry->tag_file;
    return file_could_name(query, word->file, &entry->symbol, entry_home_file(query, entry));
}

static bool tags_could_mean(Query *query, const WordFile *word, SymbolEntry *entry)
{
    if (entry->tag_file)
        return word->file == entry->tag_file;
    if (!(classes_of(word->kinds, word->file) & entry_classes(entry)))
        return false;
    bool is_shared = word->holds & (WORD_IS_DEFINED | WORD_IS_DECLARED);
    if (entry_is_by_name(entry))
        return is_shared;
    const StoredFile *home = entry_home_file(query, entry);
    return home && (word->file == home ||
                    (is_shared && file_could_name(query, NULL, &entry->symbol, home)));
}

/* A tree may define its own printf, but the host's is not that one. */
static bool takes_any_tag(Query *query, const Wanted *wanted)
{
    return wanted->is_bare_name &&
           (entry_is_by_name(wanted->entry) || entry_home_file(query, wanted->entry));
}

/* The store does not tell a static prototype from a static definition, so the file is read. Among
 * many files, one with a single such tag is taken to define the name. */
static bool declares_privately(Query *query, const WordFile *word, const SymbolEntry *entry)
{
    FoundTags tags = {0};
    if ((word->holds & WORD_HAS_MORE_TAGS) || entry->tag_file)
        tags_of_word(query, word, word_key(slice_of(entry->symbol.name)), &tags);
    vector_keep_if(found, &tags, found->tag.flags & TAG_DECLARATION);
    bool declares = tags.count > 0;
    vector_release(&tags);
    return declares;
}

void name_files(Query *query, const Wanted *wanted, WordFiles *files)
{
    SymbolEntry *entry = wanted->entry;
    uint32_t holds = WORD_IS_USED;
    if (wanted->role_class != ROLE_USE)
        holds = WORD_IS_DEFINED_PRIVATELY |
                (wanted->role_class == ROLE_DECLARATION ? WORD_IS_DECLARED : WORD_IS_DEFINED);
    WordFiles all = {0};
    STORE_READ(query, store_word_files, word_key(slice_of(entry->symbol.name)), holds, &all);
    vector_keep_if(word, &all,
                   holds == WORD_IS_USED
                       ? wanted->is_bare_name || use_could_mean(query, word, entry)
                       : takes_any_tag(query, wanted) || tags_could_mean(query, word, entry));
    vector_each (word, &all)
        if (wanted->role_class != ROLE_DECLARATION || (word->holds & WORD_IS_DECLARED) ||
            declares_privately(query, word, entry))
            vector_push(files, *word);
    vector_release(&all);
}

bool tag_is_wanted(Query *query, const FoundTag *found, const Wanted *wanted)
{
    const NameTag *tag = &found->tag;
    SymbolEntry *entry = wanted->entry;
    if (tag_role(tag) != wanted->role_class)
        return false;
    if (takes_any_tag(query, wanted))
        return true;
    if (entry->tag_file)
        return tag_has_entry(found, entry);
    if (!(classes_of(1U << tag->kind, found->file) & entry_classes(entry)))
        return false;
    if (entry_is_by_name(entry))
        return !(tag->flags & TAG_PRIVATE);
    if ((tag->flags & TAG_PRIVATE) && found->file != entry_home_file(query, entry))
        return false;
    if (!*tag->scope)
        return entry->symbol.kind != KIND_FIELD && entry->symbol.kind != KIND_METHOD;
    return tag->kind == KIND_ENUMERATOR ||
           symbol_is_called(&entry->symbol,
                            arena_format(&query->answers, "%s::%s", tag->scope, tag->name));
}

/* An option is what the macro of a configuration's header comes from. And databases often leave out
 * the assembler sources that stand among the C that they compile. */
bool tags_rank_as_built(Query *query, const WordFile *word)
{
    if (word->kinds & 1U << KIND_OPTION)
        return true;
    if (syntax_of(word->file->path, slice_of("")) != SYNTAX_ASSEMBLER ||
        !(word->kinds & 1U << KIND_LABEL))
        return false;
    load_units(query);
    return word->file->role == FILE_UNPARSED ||
           map_has(&query->built_folders,
                   hash_string(path_folder(&query->answers, word->file->path)));
}
