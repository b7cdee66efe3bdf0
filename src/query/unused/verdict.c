/* The "unreferenced" mark. It is a promise, so any reason to think that a symbol without uses is
 * needed withholds it. */
#include "query/unused/internal.h"

#include "base/path.h"
#include "query/names/internal.h"
#include "text/file_language.h"

#include <ctype.h>

static const struct {
    const char *name, *phrase;
    uint32_t flag; /* the symbol flag that raises it, if one does */
} doubts[DOUBT_COUNT] = {
    [DOUBT_NONE] = {"none", "no doubt", 0},
    [DOUBT_OVERRIDE] = {"override", "an override, or overridden", SYMBOL_OVERRIDE},
    [DOUBT_ENTRY_POINT] = {"entry-point", "an entry point", SYMBOL_ENTRY_POINT},
    [DOUBT_CALLED_IMPLICITLY] = {"called-implicitly", "may be used without being named",
                                 SYMBOL_CALLED_IMPLICITLY},
    [DOUBT_KEPT_BY_ATTRIBUTE] = {"attribute", "kept by an attribute", SYMBOL_KEPT_BY_ATTRIBUTE},
    [DOUBT_INACTIVE_CODE] = {"inactive-code", "named in inactive code", 0},
    [DOUBT_MACRO_BODY] = {"macro-body", "named in a macro that is never expanded", 0},
    [DOUBT_FAILED_UNIT] = {"failed-unit", "named in a unit that failed", 0},
    [DOUBT_UNRESOLVED_CODE] = {"unresolved-code", "named in code that was not resolved", 0},
    [DOUBT_READ_BY_GENERATOR] = {"generator", "may be read by a TableGen back end",
                                 SYMBOL_READ_BY_GENERATOR},
    [DOUBT_UNBUILT_CODE] = {"unbuilt-code", "named in code that the build does not read", 0},
    [DOUBT_HAS_EFFECTS] = {"effects", "acts when it is made or destroyed", SYMBOL_HAS_EFFECTS},
    [DOUBT_NEEDED] = {"needed", "needed by what is declared", 0},
    [DOUBT_UNSEEN_CALL] = {"unseen-call", "may be called unseen by the code", 0},
    [DOUBT_POSITION] = {"position", "may be needed for its position by the code", 0},
};

const char *doubt_name(DoubtKind kind)
{
    return doubts[kind].name;
}

const char *doubt_phrase(DoubtKind kind)
{
    return doubts[kind].phrase;
}

DoubtKind doubt_of_mention(MentionReason reason)
{
    static const DoubtKind kinds[MENTION_COUNT] = {
        [MENTION_INACTIVE] = DOUBT_INACTIVE_CODE,
        [MENTION_MACRO_BODY] = DOUBT_MACRO_BODY,
        [MENTION_FAILED_UNIT] = DOUBT_FAILED_UNIT,
        [MENTION_UNRESOLVED] = DOUBT_UNRESOLVED_CODE,
    };
    return kinds[reason];
}

/* Whether the word could mean a symbol that is defined in `home`. */
static bool could_mean(Query *query, const Mention *mention, const Symbol *symbol,
                       const StoredFile *home)
{
    bool is_macro = symbol->kind == KIND_MACRO;
    if (is_macro && mention->reason == MENTION_MACRO_BODY)
        return false; /* the link has made such words uses */
    /* A library's calls show in its instantiations, but not the types and constants it looks up. */
    if (!tree_holds(mention->file->path))
        return !kind_is_function(symbol->kind) && !is_macro && symbol->kind != KIND_FIELD &&
               !(symbol->flags & SYMBOL_LOCAL) && !file_language(home->path) &&
               !string_equal(symbol->name, symbol->qualified);
    return file_language(mention->file->path) == file_language(home->path) &&
           file_could_name(query, mention->file, symbol, home);
}

/* Compiled files have mentions, which tell more. */
static Doubt find_word_in_unbuilt_code(Query *query, const Symbol *symbol, const StoredFile *home,
                                       Origin origin)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    WordFiles files = {0};
    if (!(symbol->flags & SYMBOL_LOCAL))
        STORE_READ(query, store_word_files, word_key(slice_of(symbol->name)),
                   WORD_IS_USED | WORD_HAS_TAGS, &files);
    /* Which macros of assembler define their argument is a guess, so it may be a use after all. And
     * a method of the same name may say that it overrides this one. */
    uint32_t kinds = 1U << KIND_LABEL | (symbol->flags & SYMBOL_VIRTUAL ? 1U << KIND_METHOD : 0);
    vector_keep_if(word, &files, (word->holds & WORD_IS_USED) || (word->kinds & kinds));
    for (size_t i = 0; i < files.count && !doubt.kind; i++) {
        const StoredFile *file = files.items[i].file;
        /* The C++ in a TableGen file counts as generated code, which is where it ends up. */
        bool has_unread_code =
            file->role != FILE_COMPILED || (file_language(file->path) && origin == ORIGIN_ANY);
        if (has_unread_code && file_passes(file, (FileFilter){.origin = origin}) &&
            file_could_name(query, file, symbol, home))
            doubt = (Doubt){DOUBT_UNBUILT_CODE, .place.path = file->path};
    }
    vector_release(&files);
    return doubt;
}

Doubt doubt_with_line(Query *query, const Symbol *symbol, Doubt doubt)
{
    symbol = doubt.cause ? doubt.cause : symbol;
    if (doubt.cause && !doubt.place.path) {
        Position home = entry_home(query, entry_of(doubt.cause));
        doubt.place = (Position){.path = home.path, .line = home.line};
    }
    const StoredFile *file =
        doubt.place.path && !doubt.place.line ? query_file(query, doubt.place.path) : NULL;
    if (file && doubt.kind == DOUBT_POSITION)
        doubt.place.line = line_of_fill(query, file, symbol->name);
    Scan scan = {0};
    if (file && !doubt.place.line)
        scan_words(query, file, 0, file->size, symbol->name, &scan);
    vector_each (word, &scan.words)
        if (!doubt.place.line &&
            (word->defines || word_is_a_use(query, file, word) || (symbol->flags & SYMBOL_VIRTUAL)))
            doubt.place.line = position_at(query, file, word->offset).line;
    scan_release(&scan);
    return doubt;
}

Doubt find_unresolved_name(Query *query, const Symbol *symbol, const StoredFile *home,
                           Origin origin)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    Mentions mentions = {0};
    STORE_READ(query, store_mentions, symbol->name, &mentions);
    vector_each (mention, &mentions) {
        if (file_passes(mention->file, (FileFilter){.origin = origin}) &&
            could_mean(query, mention, symbol, home)) {
            doubt = (Doubt){mention->file->role == FILE_GUESSED ? DOUBT_UNBUILT_CODE
                                                                : doubt_of_mention(mention->reason),
                            .place = {.path = mention->file->path, .line = mention->line}};
            break;
        }
    }
    vector_release(&mentions);
    return doubt.kind ? doubt : find_word_in_unbuilt_code(query, symbol, home, origin);
}

static bool is_not_c(const char *path)
{
    return syntax_of(path, slice_of("")) != SYNTAX_C;
}

static bool is_fortran(const char *path)
{
    return list_has(".f .F .for .f77 .f90 .F90 .f95 .f03 .f08", slice_of(path_extension(path)));
}

static Doubt find_spelling(Query *query, const char *spelling, bool (*has_language)(const char *),
                           Origin origin)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    WordFiles files = {0};
    STORE_READ(query, store_word_files, word_key(slice_of(spelling)), WORD_IS_USED, &files);
    vector_each (word, &files)
        if (!doubt.kind && has_language(word->file->path) &&
            file_passes(word->file, (FileFilter){.origin = origin}))
            doubt = (Doubt){DOUBT_UNBUILT_CODE,
                            {.path = word->file->path},
                            &entry_of_shared_name(query, spelling, ALL_CLASSES)->symbol};
    vector_release(&files);
    return doubt;
}

/* Assembler for macOS and 32-bit Windows writes `_name` for C's `name`, and Fortran writes `name`
 * or `NAME` for C's `name_`. */
static Doubt find_linker_spelling(Query *query, const Symbol *symbol, Origin origin)
{
    if ((symbol->kind != KIND_FUNCTION && symbol->kind != KIND_VARIABLE) ||
        (symbol->flags & (SYMBOL_LOCAL | SYMBOL_INTERNAL)) ||
        !string_equal(symbol->name, symbol->qualified))
        return (Doubt){.kind = DOUBT_NONE};
    Buffer spelling = {0};
    buffer_format(&spelling, "_%s", symbol->name);
    Doubt doubt = find_spelling(query, spelling.data, is_not_c, origin);
    if (!doubt.kind && slice_ends_with(slice_of(symbol->name), "_")) {
        buffer_set_length(&spelling, spelling.length - 1);
        doubt = find_spelling(query, spelling.data + 1, is_fortran, origin);
        for (size_t i = 0; i < spelling.length; i++)
            spelling.data[i] = (char)toupper((unsigned char)spelling.data[i]);
        if (!doubt.kind)
            doubt = find_spelling(query, spelling.data + 1, is_fortran, origin);
    }
    buffer_release(&spelling);
    return doubt;
}

/* The system headers of some platform test it, though those of this one may not. */
static bool is_feature_macro(const Symbol *symbol)
{
    static const char *const starts[] = {"__STDC_",  "_CRT_",   "_WIN32_",
                                         "_DARWIN_", "_POSIX_", "__has_"};
    Slice name = slice_of(symbol->name);
    bool is_feature = symbol->name[0] == '_' && strstr(symbol->name, "_SOURCE");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        is_feature |= slice_starts_with(name, starts[i]);
    return symbol->kind == KIND_MACRO &&
           (is_feature ||
            list_has("WIN32_LEAN_AND_MEAN NOMINMAX WINVER UNICODE _UNICODE _REENTRANT "
                     "_USE_MATH_DEFINES _FILE_OFFSET_BITS __EXTENSIONS__",
                     name));
}

/* Without regard to other symbols. */
static Doubt find_own_doubt(Query *query, SymbolEntry *entry, const StoredFile *home, Origin origin)
{
    const Symbol *symbol = &entry->symbol;
    for (DoubtKind kind = 0; kind < DOUBT_COUNT; kind++)
        if (symbol->flags & doubts[kind].flag)
            return (Doubt){.kind = kind};
    if (is_feature_macro(symbol))
        return (Doubt){.kind = DOUBT_CALLED_IMPLICITLY};
    /* Its overriders need it, even if nothing calls it. */
    if ((symbol->flags & SYMBOL_VIRTUAL) &&
        count_related(query, entry, RELATION_OVERRIDES, BACKWARD))
        return (Doubt){.kind = DOUBT_OVERRIDE};
    Doubt doubt = find_unresolved_name(query, symbol, home, origin);
    if (!doubt.kind)
        doubt = find_unseen_call(query, entry, home, origin);
    if (!doubt.kind)
        doubt = find_linker_spelling(query, symbol, origin);
    if (!doubt.kind)
        doubt = find_pasted_name(query, symbol, home, origin);
    return doubt.kind ? doubt : find_needed_position(query, entry, origin);
}

static bool is_used(Query *query, SymbolEntry *entry, Origin origin)
{
    return entry_has(query, entry, ROLE_USE) &&
           (origin == ORIGIN_ANY || !has_only_generated_uses(query, entry));
}

/* A name in a macro's body defines a symbol in each expansion, as `next` does in
 * `#define LINKS struct node *next;`. None of them can be deleted without the others. Such a symbol
 * is also defined where the macro is called, so it has two definitions at least. */
static void add_defined_by_same_word(Query *query, SymbolEntry *entry, Entries *out)
{
    Hits hits = {0};
    Hashes others = {0};
    if (entry->definitions > 1 && !(entry->symbol.flags & SYMBOL_LOCAL))
        hits_all(query, (Wanted){entry, ROLE_DEFINITION, .reach = REACH_BUILT}, &hits);
    vector_each (hit, &hits) {
        const ChunkFacts *facts = facts_at_offset(query, hit->file, hit->offset);
        OccurrenceList here = occurrences_between(facts, hit->offset, hit->offset + 1);
        vector_each (other, &here)
            if ((other->roles & ROLE_DEFINITION) && !(other->roles & ROLE_IMPLICIT) &&
                !(hit->roles & ROLE_IMPLICIT) && other->symbol != entry->symbol.id)
                vector_push(&others, other->symbol);
    }
    vector_each (id, &others) {
        SymbolEntry *other = entry_find(query, *id);
        if (other && string_equal(other->symbol.name, entry->symbol.name))
            vector_push(out, other);
    }
    vector_release(&others);
    vector_release(&hits);
}

/* Finds a symbol that needs this one, at any remove, and is used or doubtful itself. Uses are
 * looked for first, as they are quicker to find. */
static SymbolEntry *find_needer(Query *query, SymbolEntry *entry, Origin origin)
{
    Entries needers = {0};
    SymbolEntry *found = NULL;
    add_reachable(query, entry, RELATION_NEEDS, BACKWARD, &needers);
    add_defined_by_same_word(query, entry, &needers);
    for (size_t i = 0; i < needers.count && !found; i++)
        if (is_used(query, needers.items[i], origin))
            found = needers.items[i];
    for (size_t i = 0; i < needers.count && !found; i++) {
        const StoredFile *home = entry_home_file(query, needers.items[i]);
        if (home && find_own_doubt(query, needers.items[i], home, origin).kind)
            found = needers.items[i];
    }
    vector_release(&needers);
    return found;
}

/* Only words in files of that `origin` count. */
static Doubt find_doubt(Query *query, SymbolEntry *entry, const StoredFile *home, Origin origin)
{
    Doubt doubt = find_own_doubt(query, entry, home, origin);
    SymbolEntry *needer = doubt.kind ? NULL : find_needer(query, entry, origin);
    return needer ? (Doubt){.kind = DOUBT_NEEDED, .cause = &needer->symbol} : doubt;
}

/* The first built file of the tree among the places, or NULL. A guess may have missed the uses of
 * what only it defines, so that is never marked. */
static const StoredFile *home_in_tree(const SymbolPlaces *definitions)
{
    vector_each (place, definitions)
        if (tree_holds(place->file->path) && place->file->role == FILE_COMPILED)
            return place->file;
    return NULL;
}

Verdict verdict_without_uses(Query *query, SymbolEntry *entry, const StoredFile *home,
                             Origin origin)
{
    Doubt doubt = find_doubt(query, entry, home, origin);
    return (Verdict){.unreferenced = doubt.kind == DOUBT_NONE, .doubt = doubt};
}

Verdict entry_verdict(Query *query, SymbolEntry *entry)
{
    if (!entry->knows_verdict && entry->definitions && !entry_has(query, entry, ROLE_USE)) {
        Arena arena = {0};
        SymbolPlaces places = {0};
        STORE_READ(query, store_places, entry->symbol.id, HOLDS_DEFINITION, &arena, &places);
        const StoredFile *home = home_in_tree(&places);
        if (home)
            entry->verdict = verdict_without_uses(query, entry, home, ORIGIN_ANY);
        vector_release(&places);
        arena_release(&arena);
    }
    entry->knows_verdict = true;
    return entry->verdict;
}

Verdict verdict_among(Query *query, const StoredSymbol *stored, const SymbolPlaces *definitions)
{
    const StoredFile *home = home_in_tree(definitions);
    if (!home)
        return (Verdict){0};
    SymbolEntry *entry = entry_adopt(query, stored);
    return entry_has(query, entry, ROLE_USE) ? (Verdict){0}
                                             : verdict_without_uses(query, entry, home, ORIGIN_ANY);
}

bool has_only_generated_uses(Query *query, SymbolEntry *entry)
{
    SymbolPlaces places = {0};
    hits_count_by_file(query, entry, &places);
    bool has_only = places.count > 0;
    vector_each (place, &places)
        has_only = has_only && place->file->generated;
    vector_release(&places);
    return has_only;
}

bool is_worth_listing(const Symbol *symbol)
{
    return !(symbol->flags & SYMBOL_LOCAL) && symbol->kind != KIND_PARAMETER &&
           symbol->kind != KIND_TEMPLATE_PARAMETER && symbol->kind != KIND_LABEL &&
           symbol->kind != KIND_NAMESPACE;
}
