/* An operator, a conversion or a constructor is called without its name, so there is no word to
 * look for. So is begin() by a loop. It is doubtful instead if an object of its class could reach
 * code whose calls were not seen: a template, a branch that the build skips, or a file that it does
 * not read. */
#include "query/unused/internal.h"

#include "base/path.h"
#include "store/search.h"
#include "store/words.h"
#include "text/lexer.h"
#include "text/words.h"

static Doubt unseen_at(const StoredFile *file, uint32_t line, const Symbol *cause)
{
    return (Doubt){DOUBT_UNSEEN_CALL, {.path = file ? file->path : NULL, .line = line}, cause};
}

static bool is_comparison(const Symbol *symbol)
{
    static const char *const names[] = {"operator==", "operator<=>", "operator<"};
    return slice_is_one_of(slice_of(symbol->name), names, COUNT_OF(names));
}

/* A comparison that a class is given to uses only its comparisons, and what converts it. */
static Doubt find_taker(Query *query, SymbolEntry *class, const Symbol *function)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    Entries takers = {0};
    add_related(query, class, RELATION_GIVEN_TO, FORWARD, &takers);
    entries_sort(&takers);
    for (size_t i = 0; i < takers.count && !doubt.kind; i++)
        if (!is_comparison(&takers.items[i]->symbol) || is_comparison(function) ||
            string_starts_with(function->name, "operator "))
            doubt = unseen_at(NULL, 0, &takers.items[i]->symbol);
    vector_release(&takers);
    return doubt;
}

typedef struct {
    Query *query;
    const Symbol *specialization;
    Entries *classes;
} TemplateSearch;

static bool add_if_template(void *context, const StoredSymbol *stored)
{
    const TemplateSearch *search = context;
    const Symbol *symbol = &stored->symbol;
    if (kind_is_tag(symbol->kind) && !(symbol->flags & SYMBOL_CALLED_IMPLICITLY) &&
        string_equal(symbol->qualified, search->specialization->qualified))
        vector_push(search->classes, entry_adopt(search->query, stored));
    return true;
}

/* Where a specialization is given, the index has its template. Each has the other's name, and only
 * the first is flagged as chosen without being named. */
static void add_templates(Query *query, Entries *classes)
{
    for (size_t i = 0, count = classes->count; i < count; i++) {
        const Symbol *class = &classes->items[i]->symbol;
        if (class->flags & SYMBOL_CALLED_IMPLICITLY)
            STORE_READ(query, store_each_namesake, class->name, add_if_template,
                       &(TemplateSearch){query, class, classes});
    }
}

/* The first code that the build skips. Directives alone call nothing. */
static Doubt find_skipped_code(Query *query, const StoredFile *file)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    ChunkFacts facts = {0};
    Buffer text = {0};
    for (uint32_t chunk = 0; chunk < file->chunk_count && !doubt.kind; chunk++) {
        chunk_read_facts(query, file, chunk, &facts);
        for (size_t i = 0; i < facts.inactive.count && !doubt.kind; i++) {
            uint32_t from = facts.inactive.items[i].start;
            buffer_set_length(&text, 0);
            add_file_text(query, file, from, facts.inactive.items[i].end, &text);
            Lexer lexer = lexer_start(buffer_slice(&text), 0);
            Token token = lexer_next_code(&lexer);
            while (token.kind != TOKEN_END && token.in_directive)
                token = lexer_next_code(&lexer);
            if (token.kind != TOKEN_END)
                doubt = unseen_at(file, position_at(query, file, from + token.offset).line, NULL);
        }
    }
    buffer_release(&text);
    chunk_facts_release(&facts);
    return doubt;
}

static Doubt find_name(Query *query, SymbolEntry *entry, Origin origin)
{
    const StoredFile *home = entry_home_file(query, entry);
    Doubt doubt = home ? find_unresolved_name(query, &entry->symbol, home, origin) : (Doubt){0};
    return doubt.kind ? (Doubt){DOUBT_UNSEEN_CALL, doubt.place, &entry->symbol} : doubt;
}

/* The definition that a use stands in, and the declarations, such as a prototype or a field. */
static Hashes users_at(Query *query, const Hit *hit)
{
    Hashes users = {0};
    vector_push(&users, hit->container);
    const ChunkFacts *facts = facts_at_offset(query, hit->file, hit->offset);
    vector_each (detail, &facts->details)
        if (detail->start <= hit->offset && hit->offset < detail->end)
            vector_push(&users, detail->symbol);
    return users;
}

/* Code gets at an object without naming its class through what does name it: a function that takes
 * or returns one, a variable, a typedef or another class. */
static Doubt find_near_uses(Query *query, SymbolEntry *class, Origin origin)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    Hits hits = {0};
    Map seen = {0};
    const Wanted wanted[] = {{.entry = class, .role_class = ROLE_DEFINITION},
                             {.entry = class, .role_class = ROLE_USE}};
    hits_filter(query, wanted, COUNT_OF(wanted), (HitFilter){0}, (Paging){0}, &hits);
    for (size_t i = 0; i < hits.count && !doubt.kind; i++) {
        const Hit *hit = &hits.items[i];
        if (!tree_holds(hit->file->path) || !file_passes(hit->file, (FileFilter){.origin = origin}))
            continue;
        Hashes users = users_at(query, hit);
        for (size_t k = 0; k < users.count && !doubt.kind; k++) {
            SymbolEntry *user =
                map_add(&seen, users.items[k]) ? entry_find(query, users.items[k]) : NULL;
            if (user && user->symbol.kind == KIND_CONCEPT)
                doubt = unseen_at(NULL, 0, &user->symbol);
            else if (user && user->symbol.kind != KIND_NAMESPACE)
                doubt = find_name(query, user, origin);
        }
        vector_release(&users);
        if (!doubt.kind && map_add(&seen, hit->file->id + 1))
            doubt = find_skipped_code(query, hit->file);
    }
    map_release(&seen);
    vector_release(&hits);
    return doubt;
}

static Doubt find_unseen_object(Query *query, SymbolEntry *class, Origin origin)
{
    if (origin == ORIGIN_ANY && class->knows_unseen_object)
        return class->unseen_object;
    Doubt doubt = find_name(query, class, origin);
    if (!doubt.kind)
        doubt = find_near_uses(query, class, origin);
    if (origin == ORIGIN_ANY) {
        class->unseen_object = doubt;
        class->knows_unseen_object = true;
    }
    return doubt;
}

/* For an operator on no class of the tree, such as `operator""_km`, and for a specialization, any
 * code will do that could see its declaration, through however many headers. */
static Doubt find_unseen_reader(Query *query, SymbolEntry *function, const StoredFile *home)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    VECTOR(const StoredFile *) readers = {0};
    Map seen = {0};
    const StoredFile *declaring = hits_first(query, function, ROLE_DECLARATION).file;
    vector_push(&readers, declaring ? declaring : home);
    for (size_t i = 0; i < readers.count && !doubt.kind; i++) {
        const StoredFile *file = readers.items[i];
        doubt =
            file->role == FILE_COMPILED ? find_skipped_code(query, file) : unseen_at(file, 1, NULL);
        WordFiles includers = {0};
        STORE_READ(query, store_word_files, word_key(slice_of(path_name(file->path))),
                   WORD_IS_FILE_NAME, &includers);
        vector_each (includer, &includers)
            if (syntax_of(includer->file->path, slice_of("")) == SYNTAX_C &&
                map_add(&seen, includer->file->id + 1))
                vector_push(&readers, includer->file);
        vector_release(&includers);
    }
    map_release(&seen);
    vector_release(&readers);
    return doubt;
}

static bool is_operator(const Symbol *symbol)
{
    return kind_is_function(symbol->kind) && string_starts_with(symbol->name, "operator") &&
           !is_word_byte(symbol->name[strlen("operator")]);
}

/* Whether C++ or its library looks for the name in a class that it is given, or beside one. */
static bool is_protocol(const Symbol *symbol)
{
    static const char members[] =
        "begin end rbegin rend size data empty get swap lock unlock try_lock lock_shared "
        "unlock_shared try_lock_shared push_back push_front pop_back pop_front emplace_back insert "
        "allocate deallocate await_ready await_suspend await_resume";
    static const char types[] = "value_type difference_type iterator_category iterator_concept "
                                "pointer reference iterator result_type is_transparent";
    static const char functions[] =
        "begin end get swap iter_swap iter_move make_error_code make_error_condition";
    Slice name = slice_of(symbol->name);
    return (symbol->kind == KIND_METHOD && list_has(members, name)) ||
           (symbol->kind == KIND_TYPEDEF && list_has(types, name)) ||
           (symbol->kind == KIND_FUNCTION && list_has(functions, name));
}

static void add_if_class(Query *query, SymbolId id, Entries *classes)
{
    SymbolEntry *entry = entry_find(query, id);
    if (entry && kind_is_tag(entry->symbol.kind))
        vector_push(classes, entry);
}

/* A member's class, or those that a free function names. */
static void add_classes_of(Query *query, SymbolEntry *entry, Entries *classes)
{
    Hit home = hits_first(query, entry, ROLE_DECLARATION);
    if (!home.file || entry->symbol.kind == KIND_FUNCTION)
        home = hits_first(query, entry, ROLE_DEFINITION);
    add_if_class(query, home.container, classes);
    if (!home.file || entry->symbol.kind != KIND_FUNCTION)
        return;
    ChunkFacts facts = {0};
    chunk_read_facts(query, home.file, stored_chunk_of_offset(home.file, home.offset), &facts);
    vector_each (occurrence, &facts.occurrences)
        if (occurrence->container == entry->symbol.id)
            add_if_class(query, occurrence->symbol, classes);
    chunk_facts_release(&facts);
}

/* A library's calls by name show in its instantiations, so only code that was not built counts. */
static Doubt find_unseen_protocol(Query *query, SymbolEntry *entry, Origin origin)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    Entries classes = {0};
    add_classes_of(query, entry, &classes);
    for (size_t i = 0, direct = classes.count; i < direct; i++)
        add_reachable(query, classes.items[i], RELATION_DERIVES, BACKWARD, &classes);
    for (size_t i = 0; i < classes.count && !doubt.kind; i++)
        doubt = find_unseen_object(query, classes.items[i], origin);
    vector_release(&classes);
    return doubt;
}

Doubt find_unseen_call(Query *query, SymbolEntry *function, const StoredFile *home, Origin origin)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    if (function->symbol.flags & SYMBOL_SPECIALIZATION)
        doubt = find_unseen_reader(query, function, home);
    if (doubt.kind)
        return doubt;
    if (is_protocol(&function->symbol) && !slice_ends_with(slice_of(home->path), ".c"))
        return find_unseen_protocol(query, function, origin);
    if (function->symbol.kind != KIND_CONSTRUCTOR && !is_operator(&function->symbol))
        return doubt;
    Entries classes = {0};
    add_related(query, function, RELATION_OPERATES_ON, FORWARD, &classes);
    if (!classes.count && is_operator(&function->symbol))
        return find_unseen_reader(query, function, home);
    for (size_t i = 0, direct = classes.count; i < direct; i++)
        add_reachable(query, classes.items[i], RELATION_DERIVES, BACKWARD, &classes);
    size_t own = classes.count;
    add_templates(query, &classes);
    for (size_t i = 0; i < classes.count && !doubt.kind; i++)
        doubt = find_taker(query, classes.items[i], &function->symbol);
    for (size_t i = 0; i < own && !doubt.kind; i++)
        doubt = find_unseen_object(query, classes.items[i], origin);
    vector_release(&classes);
    return doubt;
}
