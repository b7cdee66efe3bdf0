/* Resolves the words that reached the parser but that no cursor covers. libclang shows nothing of
 * an attribute's arguments, of the types in a _Generic, of an explicit instantiation, or of the
 * name in `typename Base<T>::name`, and there are more such places. Rather than know them all,
 * this looks each word that is left up in its scope: see scopes.c.
 *
 * What it finds are candidates. They give way wherever the compiler has a better answer for the
 * same word, as in another unit's instantiation. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/scopes.h"

#include "base/hash.h"

static Slice name_of_word(const Extractor *extractor, const ParsedWord *word)
{
    return slice_of(trace_name_text(&extractor->record->trace, word->name));
}

static FileOffset site_of(const ParsedWord *word)
{
    return (FileOffset){word->site_file, word->site_offset};
}

static bool is_in_body(const ParsedWord *word)
{
    return word->file != word->site_file || word->offset != word->site_offset;
}

static FileOffset place_of(const ParsedWord *word)
{
    return (FileOffset){word->file, word->offset};
}

static void find_member_meanings(const NameLookup *lookup, const ParsedWord *word, unsigned depth,
                                 ScopedNames *found)
{
    Extractor *extractor = lookup->extractor;
    const ParsedWords *words = preprocessor_words(extractor->pp);
    ScopedNames owners = {0};
    if (word->owner == OWNER_GLOBAL) {
        vector_push(&owners, (ScopedName){.value.scope = scope_key(NULL), .kind = KIND_NAMESPACE});
    } else if (word->owner == OWNER_THIS) {
        const Entity *class = scopes_innermost(extractor, site_of(word));
        while (class && !kind_is_tag(class->symbol.kind))
            class = class->scope;
        if (class)
            vector_push(&owners, (ScopedName){.value = {.scope = scope_key(class), .pointers = 1}});
    } else if (word->owner < words->count && depth < LONGEST_CHAIN) {
        find_meanings(extractor, &words->items[word->owner],
                      word->lead == LEAD_COLONS ? WANTS_SCOPE : WANTS_ANY, depth + 1, &owners);
    }
    NameLookup any = *lookup;
    any.wants = WANTS_ANY;
    Map searched = {0};
    vector_each (owner, &owners) {
        ScopeValue value = value_behind_owner(&any, word, owner, depth);
        if (!value.pointers && (!lookup->ignores_sight || owner->kind == KIND_NAMESPACE) &&
            map_add(&searched, value.scope))
            scopes_find_in(lookup, value, found);
    }
    map_release(&searched);
    vector_release(&owners);
}

/* A variable or a function hides a class of the same name. */
static void drop_hidden_tags(ScopedNames *found)
{
    bool hides = false;
    vector_each (row, found)
        hides |= !kind_is_type(row->kind);
    vector_keep_if(row, found, !hides || !kind_is_tag(row->kind));
}

/* For the `n` of `#pragma omp declare simd uniform(n)`, that is the start of the next function. */
static FileOffset place_of_scope(Extractor *extractor, const ParsedWord *word)
{
    FileOffset place = site_of(word);
    if (word->stand != STANDS_BEFORE_FUNCTION)
        return place;
    Lexer lexer = lexer_after(extractor, place);
    Token token;
    do
        token = lexer_next_code(&lexer);
    while (token.kind != TOKEN_END && (!token.starts_line || token.in_directive));
    return (FileOffset){place.file, token.offset + token.length};
}

static void look_up(const NameLookup *lookup, const ParsedWord *word, unsigned depth,
                    ScopedNames *found)
{
    bool is_of_object = word->lead == LEAD_DOT || word->lead == LEAD_ARROW;
    if (word->lead == LEAD_COLONS || (is_of_object && !lookup->ignores_sight))
        find_member_meanings(lookup, word, depth, found);
    /* In `object.ns::Base::f()`, the first scope need not be a member. */
    if (!found->count && word->lead != LEAD_COLONS &&
        (!is_of_object || lookup->wants == WANTS_SCOPE))
        scopes_find_at(lookup, place_of_scope(lookup->extractor, word), found);
}

void find_meanings(Extractor *extractor, const ParsedWord *word, WantedNames wants, unsigned depth,
                   ScopedNames *found)
{
    NameLookup lookup = {extractor, name_of_word(extractor, word), wants, .part = word->part};
    if (extractor->language == LANGUAGE_C)
        lookup.wants = word->lead == LEAD_TAG ? WANTS_TAG : WANTS_NO_TAG;
    else if (word->lead == LEAD_TAG)
        lookup.wants = WANTS_SCOPE;
    if (is_in_body(word))
        lookup.macro = preprocessor_macro_at(extractor->pp, word->file, word->offset);
    look_up(&lookup, word, depth, found);
    /* A header may rely on what its includer has read. Only a function can be named before any
     * declaration, so whatever else compiles has one in every unit. */
    if (!found->count && (word->lead != LEAD_COLONS || !depth)) {
        lookup.ignores_sight = true;
        look_up(&lookup, word, depth, found);
        vector_keep_if(row, found, !kind_is_function(row->kind));
    }
    drop_hidden_tags(found);
}

/* As `count` in `template void fill(Item *count);`, or in `asm("" : [count] "r"(n))`. */
static bool is_declared_here(Extractor *extractor, const ParsedWord *word)
{
    Lexer lexer = lexer_after(extractor, place_of(word));
    Slice next = lexer_take(&lexer);
    if (slice_is(next, "]") && lexer_next_code(&lexer).kind == TOKEN_STRING)
        return true;
    if (word->lead != LEAD_NAME || slice_is(next, "(") || slice_is(next, "<") ||
        slice_is(next, "::"))
        return false;
    const ParsedWords *words = preprocessor_words(extractor->pp);
    if (word->owner >= words->count)
        return word->owner == OWNER_BUILT_IN;
    ScopedNames before = {0};
    find_meanings(extractor, &words->items[word->owner], WANTS_ANY, 0, &before);
    bool follows_type = false;
    vector_each (row, &before)
        follows_type |= kind_is_tag(row->kind) || row->kind == KIND_TYPEDEF;
    vector_release(&before);
    return follows_type;
}

void refer_to_word(Extractor *extractor, const ParsedWord *word, uint32_t roles)
{
    ScopedNames found = {0};
    find_meanings(extractor, word,
                  slice_is(token_after(extractor, place_of(word)), "::") ? WANTS_SCOPE : WANTS_ANY,
                  0, &found);
    if (found.count && is_declared_here(extractor, word))
        found.count = 0;
    narrow_overloads(extractor, word, lexer_after(extractor, place_of(word)), &found);
    const Extent *container = extents_find(&extractor->containers, site_of(word));
    NameSighting sighting = {.location = {.how = is_in_body(word) ? SPELLED_IN_BODY : SPELLED_HERE,
                                          .spelling = place_of(word),
                                          .site = site_of(word)},
                             .part = word->part,
                             .container = container ? container->entity : NULL};
    vector_each (row, &found) {
        Entity entity = scopes_entity(extractor, row, name_of_word(extractor, word));
        bool is_function = kind_is_function(row->kind);
        sighting.roles = ROLE_USE | ROLE_CANDIDATE | ROLE_INCOMPLETE;
        if (is_function || row->kind == KIND_FIELD || row->kind == KIND_VARIABLE)
            sighting.roles |= is_function ? roles & (ROLE_CALL | ROLE_ADDRESS) : roles;
        emit(extractor, &sighting, &entity);
    }
    vector_release(&found);
}

static uint64_t word_key(uint32_t file, uint32_t offset, uint32_t part)
{
    return hash_add_number(map_pair(file, offset), part);
}

/* Each part stands for itself, since with a prelude some parts do not count. */
static Map find_covered(Extractor *extractor)
{
    Map covered = {0};
    const Trace *trace = &extractor->record->trace;
    map_reserve(&covered, preprocessor_words(extractor->pp)->count);
    for (uint32_t file = 0; file < extractor->harvest->files.count; file++) {
        if (!trace->files.items[file].in_tree)
            continue;
        vector_each (occurrence, &extractor->harvest->files.items[file].occurrences)
            if (!(occurrence->roles & (ROLE_IMPLICIT | ROLE_EXPANDED)) &&
                trace->parts.items[occurrence->part].home != NONE)
                map_add(&covered, word_key(file, occurrence->offset, occurrence->part));
    }
    return covered;
}

/* A destructor's occurrence begins at its tilde. */
static bool is_covered(Extractor *extractor, const Map *covered, const ParsedWord *word)
{
    if (map_has(covered, word_key(word->file, word->offset, word->part)))
        return true;
    FileOffset place = place_of(word);
    return slice_is(step_back(extractor, &place), "~") &&
           map_has(covered, word_key(word->file, place.offset, word->part));
}

/* The definition around a place, or else all the text of its file that lies outside definitions. */
static uint64_t stretch_key(Extractor *extractor, FileOffset place)
{
    const Extent *container = extents_find(&extractor->containers, place);
    return map_pair(place.file, container ? container->start : 0);
}

/* The compiler drops what it cannot understand, declarations included, so that a lookup near an
 * error might find the wrong thing. */
static Map find_broken_stretches(Extractor *extractor)
{
    Map stretches = {0};
    CXTranslationUnit unit = extractor->locator->unit;
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            map_add(&stretches, stretch_key(extractor, locator_site(extractor->locator, location)));
        clang_disposeDiagnostic(diagnostic);
    }
    return stretches;
}

static uint32_t roles_in_clause(Extractor *extractor, const ParsedWord *word)
{
    return slice_is(token_after(extractor, place_of(word)), "(") ? ROLE_CALL : 0;
}

void refer_to_uncovered_words(Extractor *extractor)
{
    Map covered = find_covered(extractor);
    Map broken = find_broken_stretches(extractor);
    Map dropped_locals = {0};
    vector_each (word, preprocessor_words(extractor->pp)) {
        if (is_covered(extractor, &covered, word) ||
            (extractor->has_objective_c && is_objective_c_word(extractor, word)))
            continue;
        /* What uses a declaration that has an error is dropped without another. */
        if (broken.count && extractor->is_foreign) {
            refer_to_dropped_word(extractor, word, &dropped_locals);
            continue;
        }
        if (broken.count && map_has(&broken, stretch_key(extractor, site_of(word))))
            continue;
        uint32_t roles = map_get(&extractor->dependent_roles, map_pair(word->file, word->offset));
        if (word->stand != STANDS_IN_CODE)
            roles = roles_in_clause(extractor, word);
        refer_to_word(extractor, word, roles == NONE ? 0 : roles);
    }
    map_release(&dropped_locals);
    map_release(&broken);
    map_release(&covered);
}
