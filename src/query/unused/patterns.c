/* Starts from every paste, and hands it outward to each macro that passes a parameter into it:
 * with `#define JOIN(a, b) a##b`, the macro `#define RUN(n) JOIN(op_, n)()` pastes "op_#A".
 * Macros of one name count as one, since it is not known which an unbuilt file would get. */
#include "query/unused/pasting.h"

/* Macros that call each other would give patterns without end. docs/limits.md states these. */
enum { MOST_WRAPPERS = 16, MOST_PATTERNS_OF_MACRO = 4096, LONGEST_PATTERN = 256 };

/* A shape is filed under this many bytes of its start or its end, at most. */
enum { END_BYTES = 8 };
enum { FROM_START = 1, FROM_END, NO_END };

typedef struct {
    Query *query;
    Patterns *patterns;
    Map seen, counts, shapes;
    StoredSteps calls;
    Map first_calls; /* from a callee to its run in `calls` */
    Buffer filled, shape;
} Loader;

static uint64_t key_of_shape(const char *shape)
{
    size_t start = MIN(strcspn(shape, "#"), END_BYTES);
    size_t end = MIN(strlen(strrchr(shape, '#') + 1), END_BYTES);
    if (end > start)
        return hash_add_string(FROM_END, shape + strlen(shape) - end);
    return start ? hash_add_slice(FROM_START, (Slice){shape, start}) : NO_END;
}

static uint32_t intern_shape(Loader *loader, const char *text)
{
    Patterns *patterns = loader->patterns;
    buffer_set_length(&loader->shape, 0);
    for (const char *at = text; *at; at += *at == '#' && at[1] ? 2 : 1)
        buffer_add_byte(&loader->shape, *at);
    Slice shape = buffer_slice(&loader->shape);
    uint32_t index =
        map_intern(&loader->shapes, hash_slice(shape), (uint32_t)patterns->shapes.count);
    if (index == patterns->shapes.count) {
        vector_push(&patterns->shapes, arena_slice(&patterns->arena, shape));
        chains_add(&patterns->shapes_by_end, key_of_shape(shape.data));
    }
    return index;
}

static DoubtKind doubt_of_step(const StoredStep *step)
{
    if (step->role != FILE_COMPILED)
        return DOUBT_UNBUILT_CODE;
    return step->is_active ? DOUBT_NONE : DOUBT_INACTIVE_CODE;
}

/* A pattern without holes is left out: the call that has filled them is found like any other. So
 * is a lone hole, which makes no new name. */
static void add_pattern(Loader *loader, PastePattern pattern)
{
    Patterns *patterns = loader->patterns;
    uint64_t macro = hash_string(pattern.macro);
    size_t length = strlen(pattern.text);
    uint32_t count = map_intern(&loader->counts, macro, 0);
    if (!strchr(pattern.text, '#') || length <= 2 || length > LONGEST_PATTERN ||
        count == MOST_PATTERNS_OF_MACRO ||
        !map_add(&loader->seen, hash_add_string(macro + pattern.unbuilt, pattern.text)))
        return;
    map_put(&loader->counts, macro, count + 1);
    pattern.text = arena_string(&patterns->arena, pattern.text);
    pattern.shape = intern_shape(loader, pattern.text);
    vector_push(&patterns->all, pattern);
    chains_add(&patterns->of_macro, macro);
    chains_add(&patterns->of_shape, pattern.shape);
}

/* The steps with a callee start there, and end at one without a macro. */
static uint32_t find_steps(Loader *loader, const char *callee)
{
    uint32_t first =
        map_intern(&loader->first_calls, hash_string(callee), (uint32_t)loader->calls.count);
    if (first == loader->calls.count) {
        STORE_READ(loader->query, store_macro_steps, callee, &loader->patterns->arena,
                   &loader->calls);
        vector_push(&loader->calls, (StoredStep){0});
    }
    return first;
}

static void hand_to_wrappers(Loader *loader, PastePattern inner)
{
    for (uint32_t i = find_steps(loader, inner.macro); loader->calls.items[i].macro; i++) {
        const StoredStep *call = &loader->calls.items[i];
        if (pattern_fill(inner.text, call->text, &loader->filled))
            add_pattern(loader, (PastePattern){.macro = call->macro,
                                               .text = buffer_string(&loader->filled),
                                               .unbuilt = inner.unbuilt ? inner.unbuilt
                                                                        : doubt_of_step(call),
                                               .depth = inner.depth + 1});
    }
}

static void add_entries(Patterns *patterns, const StoredStep *call)
{
    for (const char *at = call->text; *at; at += *at == ',') {
        Slice argument = {at, strcspn(at, ",")};
        vector_push(&patterns->entries, (ListEntry){call->macro, call->text});
        chains_add(&patterns->entries_by_argument, hash_slice(argument));
        at += argument.length;
    }
}

void patterns_load(Query *query, Patterns *patterns)
{
    Loader loader = {.query = query, .patterns = patterns};
    for (uint32_t i = find_steps(&loader, CALLEE_OF_PASTE); loader.calls.items[i].macro; i++) {
        const StoredStep *paste = &loader.calls.items[i];
        add_pattern(&loader, (PastePattern){.macro = paste->macro,
                                            .text = paste->text,
                                            .unbuilt = doubt_of_step(paste)});
    }
    for (size_t i = 0; i < patterns->all.count && patterns->all.items[i].depth < MOST_WRAPPERS; i++)
        hand_to_wrappers(&loader, patterns->all.items[i]);
    for (uint32_t i = find_steps(&loader, CALLEE_OF_LIST); loader.calls.items[i].macro; i++)
        add_entries(patterns, &loader.calls.items[i]);
    map_release(&loader.seen);
    map_release(&loader.counts);
    map_release(&loader.shapes);
    map_release(&loader.first_calls);
    vector_release(&loader.calls);
    buffer_release(&loader.filled);
    buffer_release(&loader.shape);
}

void patterns_release(Patterns *patterns)
{
    chains_release(&patterns->of_macro);
    chains_release(&patterns->of_shape);
    chains_release(&patterns->shapes_by_end);
    chains_release(&patterns->entries_by_argument);
    arena_release(&patterns->arena);
    vector_release(&patterns->all);
    vector_release(&patterns->shapes);
    vector_release(&patterns->entries);
}

/* The shape has a hole. Taking each literal part at its first place leaves most room for the rest.
 */
static bool shape_fits(const char *shape, Slice name)
{
    size_t length = strcspn(shape, "#");
    if (strncmp(shape, name.data, length) != 0)
        return false;
    for (;;) {
        name = slice_range(name, length, name.length);
        shape += length + 1;
        length = strcspn(shape, "#");
        if (!shape[length])
            return slice_ends_with(name, shape);
        const char *found = memmem(name.data, name.length, shape, length);
        if (!found)
            return false;
        name = slice_range(name, (size_t)(found - name.data), name.length);
    }
}

static void add_fitting(const Patterns *patterns, uint64_t key, Slice name, Numbers *shapes)
{
    chains_each (shape, &patterns->shapes_by_end, key)
        if (shape_fits(patterns->shapes.items[shape], name))
            vector_push(shapes, shape);
}

void shapes_fitting(const Patterns *patterns, const char *name, Numbers *shapes)
{
    Slice whole = slice_of(name);
    for (size_t length = MIN(whole.length, END_BYTES); length > 0; length--) {
        add_fitting(patterns, hash_add_slice(FROM_START, (Slice){name, length}), whole, shapes);
        add_fitting(patterns, hash_add_string(FROM_END, name + whole.length - length), whole,
                    shapes);
    }
    add_fitting(patterns, NO_END, whole, shapes);
}
