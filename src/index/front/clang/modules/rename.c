/* Two modules may each keep a `helper` to themselves, but read as headers they would clash. So
 * where a name is declared twice in one namespace, and the job's own unit cannot see one of the
 * two, that one gets another spelling of the same length in all the units that do see it: `$00000`.
 * take_string changes it back, so it is known by its true name.
 *
 * Which tokens mean the name is only guessed. A wrong guess costs little, since the facts about an
 * imported file come from its own parse. */
#include "index/front/clang/modules/modules.h"

#include "base/hash.h"
#include "text/declared_names.h"

/* A file declares a name. */
typedef struct {
    DeclaredName declared;
    uint64_t word; /* a hash of the name */
    uint32_t file;
    uint32_t unit; /* whose own file it stands in; NONE in a header */
} Claim;

/* The claims of one word. */
typedef struct {
    const Claim *items;
    size_t count;
} Rivals;

typedef struct {
    Modules *modules;
    VECTOR(Claim) claims;
    bool *sight;     /* by a pair of units: whether the first sees what the second exports */
    bool *sees_name; /* by unit: whether it sees the name at hand */
    Map decided;
} Renamer;

static bool are_of_one_module(const Modules *modules, size_t left, size_t right)
{
    const ModuleUnit *units = modules->units.items;
    return left == right ||
           (units[left].module.length && slice_equal(units[left].module, units[right].module));
}

static void find_sight(Renamer *renamer)
{
    Modules *modules = renamer->modules;
    size_t count = modules->units.count;
    bool *sight = renamer->sight = arena_allocate(&modules->arena, count, count);
    bool *passed_on = arena_allocate(&modules->arena, count, count);
    for (size_t unit = 0; unit < count; unit++) {
        sight[(unit * count) + unit] = passed_on[(unit * count) + unit] = true;
        vector_each (mention, &modules->units.items[unit].mentions) {
            if (mention->target == NONE)
                continue;
            const bool *gained =
                are_of_one_module(modules, unit, mention->target) ? sight : passed_on;
            for (size_t i = 0; i < count; i++) {
                sight[(unit * count) + i] |= gained[(mention->target * count) + i];
                passed_on[(unit * count) + i] |=
                    mention->line.is_exported && passed_on[(mention->target * count) + i];
            }
        }
    }
}

static Slice active_text(Modules *modules, uint32_t file)
{
    const ModuleFile *known = &modules->files.items[file];
    char *text = arena_allocate(&modules->arena, known->text.length + 1, 1);
    memset(text, '\n', known->text.length);
    vector_each (span, &harvest_file(&modules->scanned, file)->active)
        memcpy(text + span->start, known->text.data + span->start, span->end - span->start);
    vector_each (line, &known->lines)
        modules_blank(text, line->start, line->end);
    return (Slice){text, known->text.length};
}

/* A header's names matter only if they are among the `words` that the units have declared. */
static void add_claims(Renamer *renamer, uint32_t file, uint32_t unit, Map *words)
{
    Modules *modules = renamer->modules;
    DeclaredNames names = {0};
    declared_names_find(active_text(modules, file), &names);
    vector_each (name, &names) {
        Claim claim = {*name, hash_slice(name->name), file, unit};
        if (unit == NONE && (name->reach == REACH_CLASS || !map_has(words, claim.word)))
            continue;
        if (unit != NONE && name->reach == REACH_MODULE &&
            modules->units.items[unit].exports_by_macro)
            claim.declared.reach = REACH_EXPORTED;
        map_add(words, claim.word);
        vector_push(&renamer->claims, claim);
    }
    vector_release(&names);
}

static int compare_claims(const void *left_item, const void *right_item)
{
    const Claim *left = left_item;
    const Claim *right = right_item;
    int order = COMPARE(left->word, right->word);
    order = order ? order : COMPARE(left->unit, right->unit);
    return order ? order : COMPARE(left->declared.scope, right->declared.scope);
}

static void list_claims(Renamer *renamer)
{
    Modules *modules = renamer->modules;
    Map words = {0};
    Map files = {0};
    for (uint32_t unit = 0; unit < modules->units.count; unit++) {
        map_add(&files, modules->units.items[unit].file);
        add_claims(renamer, modules->units.items[unit].file, unit, &words);
    }
    vector_each (unit, &modules->units)
        vector_each (file, &unit->files)
            if (map_add(&files, *file))
                add_claims(renamer, *file, NONE, &words);
    vector_sort(&renamer->claims, compare_claims);
    map_release(&words);
    map_release(&files);
}

static bool is_same_name(const Claim *left, const Claim *right)
{
    return right->declared.reach != REACH_CLASS && left->declared.scope == right->declared.scope;
}

/* What is exported once may be declared again without the keyword. */
static void find_units_that_see(Renamer *renamer, const Claim *claim, Rivals rivals)
{
    const Modules *modules = renamer->modules;
    size_t count = modules->units.count;
    memset(renamer->sees_name, 0, count);
    vector_each (other, &rivals) {
        bool is_own = other->unit == claim->unit;
        if (other->unit == NONE || !is_same_name(claim, other) ||
            !are_of_one_module(modules, other->unit, claim->unit) ||
            (!is_own && MIN(other->declared.reach, claim->declared.reach) == REACH_FILE))
            continue;
        NameReach reach = other->declared.reach;
        for (size_t unit = 0; unit < count; unit++)
            renamer->sees_name[unit] |=
                unit == other->unit || reach == REACH_GLOBAL ||
                (reach >= REACH_MODULE && are_of_one_module(modules, unit, other->unit)) ||
                (reach == REACH_EXPORTED && renamer->sight[(unit * count) + other->unit]);
    }
}

/* Whether some unit that sees the name at hand also has this claim. */
static bool is_seen_with(const Renamer *renamer, const Claim *claim)
{
    if (claim->unit != NONE)
        return renamer->sees_name[claim->unit];
    for (size_t unit = 0; unit < renamer->modules->units.count; unit++) {
        const Numbers *files = &renamer->modules->units.items[unit].files;
        if (renamer->sees_name[unit] &&
            bsearch(&claim->file, files->items, files->count, sizeof claim->file, compare_u32))
            return true;
    }
    return false;
}

/* A header is never changed, so even a name that the job's unit sees must give way to one that it
 * does not include, as `int index;` does to the function that `import std;` drags in. */
static bool must_give_way(const Claim *claim, const Claim *rival)
{
    return rival->unit == NONE && !claim->declared.is_forward && claim->declared.name.length > 1 &&
           (!claim->declared.parameters || !rival->declared.parameters ||
            claim->declared.parameters == rival->declared.parameters);
}

/* It must not be renamed if those who see it have an overload of it from elsewhere. */
static bool needs_renaming(const Renamer *renamer, const Claim *claim, Rivals rivals)
{
    const Modules *modules = renamer->modules;
    bool is_seen = renamer->sees_name[modules->units.count - 1];
    bool has_rival = false;
    vector_each (other, &rivals) {
        if (!is_same_name(claim, other))
            continue;
        if (!is_seen_with(renamer, other))
            has_rival |= !is_seen || must_give_way(claim, other);
        else if (other->unit == NONE || !are_of_one_module(modules, other->unit, claim->unit))
            return false;
    }
    return has_rival;
}

/* A `lib::size` that the job's unit cannot see must not hide that unit's own `::size` from its code
 * in `lib`. With a third meaning about, the tokens would be too hard to tell apart. */
static bool hides_own_name(const Renamer *renamer, const Claim *claim, Rivals rivals)
{
    size_t own = renamer->modules->units.count - 1;
    bool hides = false;
    vector_each (other, &rivals) {
        if (other->unit == own)
            hides |= other->declared.reach != REACH_CLASS;
        else if (other->declared.reach != REACH_CLASS &&
                 (other->unit == NONE ? is_seen_with(renamer, other)
                                      : other->declared.scope != claim->declared.scope))
            return false;
    }
    return hides && !renamer->sees_name[own];
}

/* Short names run out of spellings, and there is only `$` for those of one letter. They then share
 * one. That still keeps them from the job's own unit, but no use of them can be believed. */
static const char *new_spelling(Modules *modules, Slice name)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    size_t serial = 0;
    vector_each (rename, &modules->renames)
        serial += strlen(rename->name) == name.length;
    char *spelling = arena_slice(&modules->arena, name);
    spelling[0] = '$';
    for (size_t i = 1; i < name.length; i++, serial /= sizeof digits - 1)
        spelling[i] = digits[serial % (sizeof digits - 1)];
    vector_each (rename, &modules->renames) {
        if (string_equal(rename->spelling, spelling)) {
            map_add(&modules->doubtful_names, hash_string(rename->name));
            map_add(&modules->doubtful_names, hash_slice(name));
            return spelling;
        }
    }
    vector_push(&modules->renames, (Rename){spelling, arena_slice(&modules->arena, name)});
    return spelling;
}

/* Whether the place lies in a class or a namespace that declares the word for itself, and not in
 * the claim's own namespace. */
static bool is_hidden(const Claim *claim, Rivals rivals, uint32_t file, uint32_t offset)
{
    const DeclaredName *innermost = NULL;
    vector_each (other, &rivals) {
        const DeclaredName *name = &other->declared;
        if (other->file == file && offset >= name->start && offset < name->end &&
            (!innermost || name->start > innermost->start))
            innermost = name;
    }
    return innermost &&
           (innermost->reach == REACH_CLASS || innermost->scope != claim->declared.scope);
}

static bool may_mean(const Claim *claim, Slice qualifier, Slice before)
{
    if (!slice_is(before, "::"))
        return !slice_is(before, ".") && !slice_is(before, "->");
    if (claim->declared.scope_name.length)
        return slice_equal(qualifier, claim->declared.scope_name);
    return !qualifier.length || word_is_keyword(qualifier) ||
           (!is_word_byte(*qualifier.data) && *qualifier.data != '>');
}

static void respell(Modules *modules, ModuleUnit *unit, const Claim *claim, Rivals rivals,
                    const char *spelling)
{
    char *copy = modules_copy(modules, unit->file);
    Lexer lexer = lexer_start((Slice){copy, modules->files.items[unit->file].text.length}, 0);
    Slice before[2] = {{0}, {0}};
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(lexer.text, token);
        if (slice_equal(word, claim->declared.name) && may_mean(claim, before[0], before[1]) &&
            (slice_is(before[1], "::") || !is_hidden(claim, rivals, unit->file, token.offset))) {
            memcpy(copy + token.offset, spelling, token.length);
            unit->has_renames = true;
        }
        before[0] = before[1];
        before[1] = word;
    }
}

/* Whether the job's unit could call a function that it cannot see, as `show(1)` would after
 * `export void show(double); void show(int);`. */
static bool is_unseen_overload(const Modules *modules, const Claim *claim, Rivals rivals)
{
    if (claim->unit == NONE || !claim->declared.parameters ||
        (claim->declared.reach != REACH_MODULE && claim->declared.reach != REACH_FILE) ||
        are_of_one_module(modules, claim->unit, modules->units.count - 1))
        return false;
    bool overloads = false;
    vector_each (other, &rivals) {
        if (!is_same_name(claim, other) || other->declared.reach != REACH_EXPORTED ||
            other->unit == NONE || !are_of_one_module(modules, other->unit, claim->unit))
            continue;
        /* Beside a class, what looks like a function is a deduction guide. */
        if (!other->declared.parameters || other->declared.parameters == claim->declared.parameters)
            return false;
        overloads = true;
    }
    return overloads;
}

/* Only its declarations are renamed, since no guess can tell which calls mean it. */
static void hide_overloads(Modules *modules, Rivals rivals)
{
    const char *spelling = NULL;
    vector_each (claim, &rivals) {
        if (!is_unseen_overload(modules, claim, rivals))
            continue;
        spelling = spelling ? spelling : new_spelling(modules, claim->declared.name);
        memcpy(modules_copy(modules, claim->file) + claim->declared.offset, spelling,
               claim->declared.name.length);
        modules->units.items[claim->unit].has_renames = true;
        map_add(&modules->doubtful_names, claim->word);
    }
}

static void settle(Renamer *renamer, Rivals rivals)
{
    Modules *modules = renamer->modules;
    hide_overloads(modules, rivals);
    vector_each (claim, &rivals) {
        if (claim->unit == NONE || claim->declared.reach == REACH_CLASS)
            continue;
        Slice module = modules->units.items[claim->unit].module;
        uint64_t owner = claim->declared.reach == REACH_FILE ? claim->unit : hash_slice(module);
        if (!map_add(&renamer->decided,
                     hash_add_number(claim->word + claim->declared.scope, owner)))
            continue;
        find_units_that_see(renamer, claim, rivals);
        const char *spelling =
            needs_renaming(renamer, claim, rivals) || hides_own_name(renamer, claim, rivals)
                ? new_spelling(modules, claim->declared.name)
                : NULL;
        for (size_t unit = 0; spelling && unit < modules->units.count; unit++)
            if (renamer->sees_name[unit])
                respell(modules, &modules->units.items[unit], claim, rivals, spelling);
    }
}

void modules_rename(Modules *modules)
{
    if (modules->units.count == 1)
        return;
    Renamer renamer = {.modules = modules,
                       .sees_name = arena_allocate(&modules->arena, modules->units.count, 1)};
    find_sight(&renamer);
    list_claims(&renamer);
    const Claim *claims = renamer.claims.items;
    for (size_t first = 0, end = 0; first < renamer.claims.count; first = end) {
        while (end < renamer.claims.count && claims[end].word == claims[first].word)
            end++;
        if (end - first > 1)
            settle(&renamer, (Rivals){claims + first, end - first});
    }
    vector_release(&renamer.claims);
    map_release(&renamer.decided);
}

bool modules_has_renamed(const Modules *modules, const char *path)
{
    vector_each (unit, &modules->units)
        if (unit->has_renames && unit != &vector_last(&modules->units) &&
            string_equal(modules_path(modules, unit->file), path))
            return true;
    return false;
}
