/* Finds a call that would paste a given name. Whatever is read for one name is kept for the next,
 * but an answer never depends on which names were asked before. */
#include "query/unused/pasting.h"

#include "text/lexer.h"

/* A name can fill "#_#_#_#" in very many ways. After this many, the other holes rule out no file.
 */
enum { MOST_TRIES = 2048 };

/* In order of id. */
typedef struct {
    const StoredFile **items;
    size_t count;
} FileSet;

/* The files that may call a macro of one shape, where no build expands it. */
typedef struct {
    bool is_known;
    FileSet unresolved;
} Callers;

typedef struct {
    const StoredFile *file;
    uint32_t offset;
    DoubtKind kind;
    uint32_t next; /* under the same key */
} PastingCall;

struct Pasting {
    Patterns patterns;
    Arena arena;
    Callers *callers; /* for each shape */
    VECTOR(FileSet) sets;
    Map set_of_word;
    MacroSteps calls; /* each file's end at one without a callee */
    Map first_calls;
    Map expanded; /* pairs of a shape and a file */
    VECTOR(PastingCall) pasting_calls;
    Map made; /* from a shape, a file and a name to the first of `pasting_calls` */
    Buffer filled;
};

typedef struct {
    Query *query;
    Pasting *pasting;
    const Symbol *symbol;
    const StoredFile *home;
    Origin origin;
    uint32_t shape; /* at hand */
    size_t tries;
    StoredFiles suspects;
    Doubt doubt;
} Search;

void pasting_forget(Query *query)
{
    Pasting *pasting = query->pasting;
    if (!pasting)
        return;
    patterns_release(&pasting->patterns);
    arena_release(&pasting->arena);
    vector_release(&pasting->sets);
    vector_release(&pasting->calls);
    vector_release(&pasting->pasting_calls);
    map_release(&pasting->set_of_word);
    map_release(&pasting->first_calls);
    map_release(&pasting->expanded);
    map_release(&pasting->made);
    buffer_release(&pasting->filled);
    free(pasting);
    query->pasting = NULL;
}

/* ---- Sets of files ---- */

static int compare_ids(const void *left, const void *right)
{
    return COMPARE((*(const StoredFile *const *)left)->id, (*(const StoredFile *const *)right)->id);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp((*(const StoredFile *const *)left)->path,
                  (*(const StoredFile *const *)right)->path);
}

/* Releases `files`. */
static FileSet keep_set(Pasting *pasting, StoredFiles *files)
{
    vector_sort_unique(files, compare_ids);
    FileSet set = {.count = files->count};
    if (set.count)
        set.items = (const StoredFile **)arena_copy(&pasting->arena, (const void *)files->items,
                                                    set.count, sizeof(StoredFile *));
    vector_release(files);
    return set;
}

static void add_common(FileSet one, FileSet other, StoredFiles *files)
{
    FileSet few = one.count < other.count ? one : other;
    FileSet many = one.count < other.count ? other : one;
    for (size_t i = 0; i < few.count; i++)
        if (bsearch((const void *)&few.items[i], (const void *)many.items, many.count,
                    sizeof(StoredFile *), compare_ids))
            vector_push(files, few.items[i]);
}

/* Files with a tag count too, since a macro's call or its argument may be taken for a definition.
 */
static FileSet files_with(const Search *search, Slice word, uint32_t holds)
{
    Pasting *pasting = search->pasting;
    WordKey key = word_key(word);
    uint32_t index = map_intern(&pasting->set_of_word, key | holds, (uint32_t)pasting->sets.count);
    if (index == pasting->sets.count) {
        WordFiles found = {0};
        StoredFiles files = {0};
        STORE_READ(search->query, store_word_files, key, holds | WORD_HAS_TAGS, &found);
        vector_each (one, &found)
            vector_push(&files, one->file);
        vector_release(&found);
        vector_push(&pasting->sets, keep_set(pasting, &files));
    }
    return pasting->sets.items[index];
}

/* ---- Expanding calls ---- */

static uint32_t find_calls(const Search *search, const StoredFile *file)
{
    Pasting *pasting = search->pasting;
    uint32_t first = map_intern(&pasting->first_calls, file->id, (uint32_t)pasting->calls.count);
    if (first == pasting->calls.count) {
        Buffer text = {0};
        add_file_text(search->query, file, 0, file->size, &text);
        pastes_scan_calls(syntax_of(file->path, buffer_slice(&text)), buffer_slice(&text),
                          &pasting->patterns.of_macro.first, &pasting->arena, &pasting->calls);
        vector_push(&pasting->calls, (MacroStep){0});
        buffer_release(&text);
    }
    return first;
}

/* Why the build did not expand the word, or DOUBT_NONE if it did. */
static DoubtKind doubt_of_word(Query *query, const StoredFile *file, Word word, bool is_in_macro)
{
    if (file->role != FILE_COMPILED)
        return file->role == FILE_UNPARSED ? DOUBT_FAILED_UNIT : DOUBT_UNBUILT_CODE;
    const ChunkFacts *facts = facts_at_offset(query, file, word.offset);
    if (is_inactive(facts, word.offset))
        return DOUBT_INACTIVE_CODE;
    if (!chunk_word_is_a_use(facts, &word))
        return DOUBT_NONE;
    return is_in_macro ? DOUBT_MACRO_BODY : DOUBT_UNRESOLVED_CODE;
}

static uint64_t key_of_name(const Search *search, FileId file, const char *name)
{
    return hash_add_string(map_pair(search->shape, file), name);
}

static void expand_call(const Search *search, const StoredFile *file, const MacroStep *call,
                        FileId filed_under)
{
    Pasting *pasting = search->pasting;
    Slice callee = slice_of(call->callee);
    Word word = {.offset = call->offset, .length = (uint32_t)callee.length, .name = callee};
    chains_each (index, &pasting->patterns.of_macro, hash_slice(callee)) {
        const PastePattern *pattern = &pasting->patterns.all.items[index];
        if (pattern->shape != search->shape ||
            !pattern_fill(pattern->text, call->text, &pasting->filled))
            continue;
        DoubtKind kind = doubt_of_word(search->query, file, word, *call->macro);
        uint64_t key = key_of_name(search, filed_under, buffer_string(&pasting->filled));
        uint32_t next = map_get(&pasting->made, key);
        if ((kind || pattern->unbuilt) &&
            (next == NONE || pasting->pasting_calls.items[next].file != file)) {
            map_put(&pasting->made, key, (uint32_t)pasting->pasting_calls.count);
            vector_push(&pasting->pasting_calls,
                        (PastingCall){file, call->offset, kind ? kind : pattern->unbuilt, next});
        }
    }
}

static void expand_file(const Search *search, const StoredFile *file, FileId filed_under)
{
    for (uint32_t i = find_calls(search, file); search->pasting->calls.items[i].callee; i++)
        expand_call(search, file, &search->pasting->calls.items[i], filed_under);
}

/* The uses that a compiler resolved. A guess may have got the macro wrong, or the code around it.
 */
static void add_resolved_callers(Query *query, const PastePattern *pattern, StoredFiles *guessed,
                                 StoredFiles *built)
{
    Arena arena = {0};
    StoredSymbols named = {0};
    SymbolPlaces places = {0};
    STORE_READ(query, store_symbols_named, pattern->macro, &arena, &named);
    vector_each (stored, &named)
        if (stored->uses)
            STORE_READ(query, store_places, stored->symbol.id, HOLDS_USE, &arena, &places);
    vector_each (place, &places) {
        if (place->file->role == FILE_GUESSED)
            vector_push(guessed, place->file);
        else if (pattern->unbuilt && tree_holds(place->file->path))
            vector_push(built, place->file);
    }
    vector_release(&places);
    vector_release(&named);
    arena_release(&arena);
}

/* The build may call the macro too, but with another definition. Arguments that the compiler has
 * resolved are in no table, so such calls are expanded at once, and filed under no file. */
static FileSet find_callers(const Search *search)
{
    Pasting *pasting = search->pasting;
    Callers *callers = &pasting->callers[search->shape];
    if (callers->is_known)
        return callers->unresolved;
    StoredFiles unresolved = {0};
    StoredFiles built = {0};
    Map seen = {0};
    chains_each (index, &pasting->patterns.of_shape, search->shape) {
        const PastePattern *pattern = &pasting->patterns.all.items[index];
        if (!map_add(&seen, hash_add_string(pattern->unbuilt != DOUBT_NONE, pattern->macro)))
            continue;
        FileSet files = files_with(search, slice_of(pattern->macro), WORD_IS_USED);
        for (size_t i = 0; i < files.count; i++)
            vector_push(&unresolved, files.items[i]);
        add_resolved_callers(search->query, pattern, &unresolved, &built);
    }
    vector_sort_unique(&built, compare_paths);
    vector_each (file, &built)
        expand_file(search, *file, 0);
    vector_release(&built);
    map_release(&seen);
    *callers = (Callers){true, keep_set(pasting, &unresolved)};
    return callers->unresolved;
}

/* ---- One name ---- */

static void take_pasting_call(Search *search, const PastingCall *call)
{
    const StoredFile *file = call->file;
    if (!search->doubt.kind && call->kind &&
        file_passes(file, (FileFilter){.origin = search->origin}) &&
        file_could_name(search->query, file, search->symbol, search->home))
        search->doubt = (Doubt){
            call->kind, .place = {.path = file->path,
                                  .line = position_at(search->query, file, call->offset).line}};
}

static void take_pasting_calls(Search *search, FileId filed_under)
{
    const Pasting *pasting = search->pasting;
    for (uint32_t i =
             map_get(&pasting->made, key_of_name(search, filed_under, search->symbol->name));
         i != NONE; i = pasting->pasting_calls.items[i].next)
        take_pasting_call(search, &pasting->pasting_calls.items[i]);
}

/* Looks for `OPS(RUN)`, which hands a macro to a list. */
static void find_handing_over(Search *search, const char *list, const char *macro)
{
    StoredFiles files = {0};
    Scan scan = {0};
    add_common(files_with(search, slice_of(list), WORD_IS_USED),
               files_with(search, slice_of(macro), WORD_IS_ARGUMENT), &files);
    vector_sort(&files, compare_paths);
    for (size_t i = 0; i < files.count && !search->doubt.kind; i++) {
        const StoredFile *file = files.items[i];
        scan_words(search->query, file, 0, file->size, macro, &scan);
        vector_each (word, &scan.words)
            if (word->is_argument)
                take_pasting_call(
                    search, &(PastingCall){file, word->offset,
                                           doubt_of_word(search->query, file, *word, true), NONE});
    }
    scan_release(&scan);
    vector_release(&files);
}

static void find_in_lists(Search *search, Slice argument)
{
    const Patterns *patterns = &search->pasting->patterns;
    Buffer *filled = &search->pasting->filled;
    chains_each (index, &patterns->entries_by_argument, hash_slice(argument)) {
        const ListEntry *entry = &patterns->entries.items[index];
        chains_each (pattern, &patterns->of_shape, search->shape)
            if (pattern_fill(patterns->all.items[pattern].text, entry->arguments, filled) &&
                slice_is(buffer_slice(filled), search->symbol->name))
                find_handing_over(search, entry->list, patterns->all.items[pattern].macro);
    }
}

/* Between two holes that touch, a name is cut only where people cut one: not amid small letters,
 * capitals or digits. `at` is not the name's first byte. */
static bool is_joint(const char *at)
{
    static const char ranges[][2] = {{'a', 'z'}, {'A', 'Z'}, {'0', '9'}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (MIN(at[-1], at[0]) >= ranges[i][0] && MAX(at[-1], at[0]) <= ranges[i][1])
            return false;
    return true;
}

/* Tries each way in which the rest of the name fills the rest of the shape, and keeps those of
 * `files` that have every piece as an argument. Numbers and keywords are in no table. */
static void fill_holes(Search *search, const char *shape, const char *name, FileSet files)
{
    size_t literal = strcspn(shape, "#");
    if (strncmp(shape, name, literal) != 0 || (!shape[literal] && name[literal]))
        return;
    if (!shape[literal] || search->tries > MOST_TRIES) {
        for (size_t i = 0; i < files.count; i++)
            vector_push(&search->suspects, files.items[i]);
        return;
    }
    shape += literal + 1;
    name += literal;
    size_t next_literal = strcspn(shape, "#");
    for (size_t length = 0, most = strlen(name); length + next_literal <= most; length++) {
        const char *rest = name + length;
        if (strncmp(shape, rest, next_literal) != 0 ||
            (!shape[next_literal] && rest[next_literal]) ||
            (*shape == '#' && length && !is_joint(rest)))
            continue;
        search->tries++;
        Slice piece = {name, length};
        if (!length || (*name >= '0' && *name <= '9') || word_is_keyword(piece)) {
            fill_holes(search, shape, rest, files);
            continue;
        }
        find_in_lists(search, piece);
        StoredFiles fewer = {0};
        if (files.count)
            add_common(files, files_with(search, piece, WORD_IS_ARGUMENT), &fewer);
        if (fewer.count)
            fill_holes(search, shape, rest, (FileSet){fewer.items, fewer.count});
        vector_release(&fewer);
    }
}

static void try_shape(Search *search)
{
    Pasting *pasting = search->pasting;
    FileSet callers = find_callers(search);
    take_pasting_calls(search, 0);
    search->tries = search->suspects.count = 0;
    fill_holes(search, pasting->patterns.shapes.items[search->shape], search->symbol->name,
               callers);
    vector_sort_unique(&search->suspects, compare_paths);
    vector_each (suspect, &search->suspects) {
        const StoredFile *file = *suspect;
        if (search->doubt.kind ||
            !file_could_name(search->query, file, search->symbol, search->home))
            continue;
        if (map_add(&pasting->expanded, map_pair(search->shape, file->id)))
            expand_file(search, file, file->id);
        take_pasting_calls(search, file->id);
    }
}

Doubt find_pasted_name(Query *query, const Symbol *symbol, const StoredFile *home, Origin origin)
{
    if (!query->pasting) {
        Pasting *fresh = query->pasting = memory_allocate(1, sizeof *fresh);
        patterns_load(query, &fresh->patterns);
        fresh->callers =
            arena_allocate(&fresh->arena, fresh->patterns.shapes.count + 1, sizeof(Callers));
    }
    Search search = {.query = query,
                     .pasting = query->pasting,
                     .symbol = symbol,
                     .home = home,
                     .origin = origin};
    Numbers shapes = {0};
    shapes_fitting(&search.pasting->patterns, symbol->name, &shapes);
    for (size_t i = 0; i < shapes.count && !search.doubt.kind; i++) {
        search.shape = shapes.items[i];
        try_shape(&search);
    }
    vector_release(&shapes);
    vector_release(&search.suspects);
    /* What was read may be incomplete. */
    if (query->failed)
        pasting_forget(query);
    return search.doubt;
}
