/* A window of a file: its lines, and for each name in them the rule that says where it leads. */
#include "query/browse/browse.h"

#include "base/sort.h"
#include "query/names/internal.h"

typedef struct {
    Query *query;
    const StoredFile *file;
    TextRange range;
    VECTOR(Occurrence) occurrences;
    VECTOR(Name) names;
    VECTOR(IncludeLink) includes;
    VECTOR(TextRange) inactive;

    /* Room that is used again for each name. */
    Hits hits;
    Entries defined, others;
} Builder;

/* Cuts the stretch to the window, and says whether anything is left. */
static bool clip(const Builder *builder, TextRange *stretch)
{
    stretch->start = MAX(stretch->start, builder->range.start);
    stretch->end = MIN(stretch->end, builder->range.end);
    return stretch->start < stretch->end;
}

static void add_inactive(Builder *builder, TextRange stretch)
{
    if (builder->inactive.count && vector_last(&builder->inactive).end >= stretch.start)
        vector_last(&builder->inactive).end = stretch.end;
    else
        vector_push(&builder->inactive, stretch);
}

/* An #include that finds different files under different flags links to the first. */
static void add_include(Builder *builder, TextRange stretch, const char *path)
{
    const IncludeLink *last = builder->includes.count ? &vector_last(&builder->includes) : NULL;
    if (last && last->offset + last->length > stretch.start)
        return;
    const StoredFile *included = query_file(builder->query, path);
    if (included)
        vector_push(&builder->includes, (IncludeLink){stretch.start, stretch.end - stretch.start,
                                                      included->path, false});
}

static void take_facts(Builder *builder, const ChunkFacts *facts)
{
    vector_each (occurrence, &facts->occurrences) {
        TextRange stretch = {occurrence->offset, occurrence->offset + occurrence->length};
        if (clip(builder, &stretch) && roles_are_linked(occurrence->roles))
            vector_push(&builder->occurrences, *occurrence);
    }
    vector_each (include, &facts->includes) {
        TextRange stretch = {include->offset, include->offset + include->length};
        if (clip(builder, &stretch))
            add_include(builder, stretch, include->path);
    }
    vector_each (span, &facts->inactive) {
        TextRange stretch = {span->start, span->end};
        if (clip(builder, &stretch))
            add_inactive(builder, stretch);
    }
}

static bool has_relatives(Query *query, SymbolEntry *entry)
{
    return entry_has(query, entry, ROLE_DECLARATION) ||
           count_related(query, entry, RELATION_DERIVES, BACKWARD) ||
           count_related(query, entry, RELATION_OVERRIDES, BACKWARD);
}

static void lead_from_definition(Query *query, const Entries *defined, Name *name)
{
    name->lead = LEADS_NOWHERE;
    vector_each (entry, defined)
        if (!entry_verdict(query, *entry).unreferenced)
            name->lead = LEADS_TO_USES;
    if (name->lead == LEADS_NOWHERE)
        vector_each (entry, defined)
            name->has_relatives = name->has_relatives || has_relatives(query, *entry);
}

static bool is_same_position(Position left, Position right)
{
    return left.path == right.path && left.line == right.line && left.column == right.column;
}

/* The first declaration is the host's, if it has one, but the file may see only the tree's. */
static Position declaration_in_sight(Builder *builder, SymbolEntry *entry, Position first)
{
    Query *query = builder->query;
    if (tree_holds(first.path) || !entry_home_file(query, entry))
        return first;
    Hits hits = {0};
    hits_filter(query, &(Wanted){.entry = entry, .role_class = ROLE_DECLARATION}, 1,
                (HitFilter){.seen_from = builder->file}, (Paging){.limit = 1}, &hits);
    if (hits.count)
        first = position_at(query, hits.items[0].file, hits.items[0].offset);
    vector_release(&hits);
    return first;
}

/* In a guessed file, its own definition goes before those of other files. */
static Position own_definition(Builder *builder, SymbolEntry *entry)
{
    Hits hits = {0};
    Position own = {0};
    if (builder->file->role == FILE_GUESSED && entry->definitions > 1 &&
        entry->symbol.kind != KIND_NAMESPACE &&
        hits_filter(builder->query, &(Wanted){.entry = entry, .role_class = ROLE_DEFINITION}, 1,
                    (HitFilter){.seen_from = builder->file}, (Paging){.limit = 1}, &hits) == 1 &&
        hits.count && hits.items[0].file == builder->file)
        own = position_at(builder->query, builder->file, hits.items[0].offset);
    vector_release(&hits);
    return own;
}

static void lead_from_reference(Builder *builder, Name *name)
{
    Query *query = builder->query;
    Position target = {0};
    bool is_defined = false;
    vector_each (entry, &builder->others) {
        if (entry_is_by_name(*entry) && (*entry)->symbol.kind == KIND_UNKNOWN) {
            name->lead = LEADS_TO_SEVERAL; /* It stands for more symbols than were looked at. */
            return;
        }
        Position home = entry_home(query, *entry);
        if (!home.path)
            continue;
        Position own = own_definition(builder, *entry);
        size_t definitions = own.path ? 1 : entry_definitions(query, *entry);
        home = own.path ? own : home;
        if (definitions > 1 && (*entry)->symbol.kind == KIND_NAMESPACE)
            continue; /* It is one thing however often it is reopened, and its page lists them. */
        bool is_option = definitions > 1 && entry_option(query, *entry).file;
        if (!definitions)
            home = declaration_in_sight(builder, *entry, home);
        if ((definitions > 1 && !is_option) || (target.path && !is_same_position(target, home))) {
            name->lead = LEADS_TO_SEVERAL;
            return;
        }
        target = home;
        is_defined = is_defined || definitions;
    }
    bool is_own_target =
        !is_defined && name->roles & ROLE_DECLARATION &&
        is_same_position(target, position_at(query, builder->file, builder->hits.items[0].offset));
    if (!target.path || is_own_target) {
        name->lead = LEADS_TO_USES;
        return;
    }
    name->lead = is_defined ? LEADS_TO_DEFINITION : LEADS_TO_DECLARATION;
    name->target = target;
}

/* Makes a name of the builder's hits. */
static void add_name(Builder *builder, TextRange stretch)
{
    Name name = {.offset = stretch.start, .length = stretch.end - stretch.start};
    Entries *defined = &builder->defined;
    Entries *others = &builder->others;
    defined->count = others->count = 0;
    vector_each (hit, &builder->hits) {
        name.roles |= hit->roles;
        name.is_by_name = hit->is_by_name;
        if (hit->roles & ROLE_DEFINITION)
            vector_push(defined, hit->entry);
    }
    entries_sort(defined);
    vector_each (hit, &builder->hits)
        if (!(hit->roles & ROLE_DEFINITION) && !entries_hold(defined, hit->entry))
            vector_push(others, hit->entry);
    entries_sort(others);

    if (defined->count)
        lead_from_definition(builder->query, defined, &name);
    else
        lead_from_reference(builder, &name);
    vector_each (entry, others)
        vector_push(defined, *entry);
    name.symbols = entries_to_list(builder->query, defined);
    vector_push(&builder->names, name);
}

/* The first offset after `at` where one of the occurrences starts or ends. */
static uint32_t next_boundary(const Occurrence *occurrences, size_t count, uint32_t at)
{
    uint32_t next = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        uint32_t start = occurrences[i].offset;
        uint32_t boundary = start > at ? start : start + occurrences[i].length;
        if (boundary > at)
            next = MIN(next, boundary);
    }
    return next;
}

/* Cuts a run of overlapping occurrences wherever one starts or ends. Each piece is a name. */
static void add_run(Builder *builder, const Occurrence *run, size_t count, uint32_t end)
{
    for (uint32_t at = run->offset; at < end;) {
        TextRange piece = {at, next_boundary(run, count, at)};
        at = piece.end;
        builder->hits.count = 0;
        token_hits(builder->query, run, count, piece.start, &builder->hits);
        if (builder->hits.count && clip(builder, &piece))
            add_name(builder, piece);
    }
}

static void add_names(Builder *builder)
{
    const Occurrence *occurrences = builder->occurrences.items;
    size_t count = builder->occurrences.count;
    for (size_t first = 0, next = 0; first < count; first = next) {
        uint32_t end = 0;
        do {
            end = MAX(end, occurrences[next].offset + occurrences[next].length);
            next++;
        } while (next < count && occurrences[next].offset < end);
        add_run(builder, occurrences + first, next - first, end);
    }
}

static int compare_name_ends(const void *name, const void *offset)
{
    const Name *left = name;
    return left->offset + left->length <= *(const uint32_t *)offset ? -1 : 1;
}

static int compare_include_ends(const void *link, const void *offset)
{
    const IncludeLink *left = link;
    return left->offset + left->length <= *(const uint32_t *)offset ? -1 : 1;
}

/* Whether a stretch lies in the window, clear of the first `names` names and `includes` links. */
static bool is_free(const Builder *builder, size_t names, size_t includes, TextRange stretch)
{
    size_t name = array_lower_bound(builder->names.items, names, sizeof(Name), &stretch.start,
                                    compare_name_ends);
    size_t link = array_lower_bound(builder->includes.items, includes, sizeof(IncludeLink),
                                    &stretch.start, compare_include_ends);
    return stretch.start >= builder->range.start && stretch.end <= builder->range.end &&
           (name >= names || builder->names.items[name].offset >= stretch.end) &&
           (link >= includes || builder->includes.items[link].offset >= stretch.end);
}

static int compare_names(const void *left, const void *right)
{
    return COMPARE(((const Name *)left)->offset, ((const Name *)right)->offset);
}

static int compare_includes(const void *left, const void *right)
{
    return COMPARE(((const IncludeLink *)left)->offset, ((const IncludeLink *)right)->offset);
}

static void add_tags(Builder *builder)
{
    const StoredFile *file = builder->file;
    FoundTags tags = {0};
    for (uint32_t chunk = stored_chunk_of_offset(file, builder->range.start);
         chunk < file->chunk_count && file->chunks[chunk].offset < builder->range.end; chunk++)
        tags_in_chunk(builder->query, file, chunk, NULL, &tags);
    size_t compiled = builder->names.count;
    uint32_t taken = 0;
    vector_each (found, &tags) {
        TextRange stretch = {found->tag.offset, found->tag.offset + found->tag.length};
        if (stretch.start < taken || !is_free(builder, compiled, builder->includes.count, stretch))
            continue;
        taken = stretch.end;
        builder->hits.count = 0;
        vector_push(&builder->hits, (Hit){.offset = stretch.start,
                                          .roles = tag_role(&found->tag),
                                          .is_by_name = true,
                                          .entry = entry_shown_for_tag(builder->query, found)});
        add_name(builder, stretch);
    }
    vector_merge_sort(&builder->names, compare_names);
    vector_release(&tags);
}

/* A word means the same all through a file that has no locals, and most words come often. */
static void add_word(Builder *builder, const Word *word, Map *name_of_word)
{
    uint64_t key = hash_add_number(hash_slice(word->name), map_pair(word->kind, word->is_called));
    uint32_t known = stored_has_facts(builder->file) ? NONE : map_get(name_of_word, key);
    if (known != NONE) {
        if (known) {
            Name name = builder->names.items[known - 1];
            name.offset = word->offset;
            name.length = word->length;
            vector_push(&builder->names, name);
        }
        return;
    }
    Entries meanings = {0};
    word_meanings(builder->query, builder->file, word, true, &meanings);
    builder->hits.count = 0;
    vector_each (entry, &meanings)
        vector_push(
            &builder->hits,
            (Hit){.offset = word->offset, .roles = ROLE_USE, .is_by_name = true, .entry = *entry});
    if (meanings.count)
        add_name(builder, (TextRange){word->offset, word->offset + word->length});
    map_put(name_of_word, key, meanings.count ? (uint32_t)builder->names.count : 0);
    vector_release(&meanings);
}

/* Links what the compiler left without a link. */
static void add_words(Builder *builder)
{
    Scan scan = {0};
    Map name_of_word = {0};
    size_t names = builder->names.count;
    size_t includes = builder->includes.count;
    scan_words(builder->query, builder->file, builder->range.start, builder->range.end, NULL,
               &scan);
    vector_each (word, &scan.words) {
        TextRange stretch = {word->offset, word->offset + word->length};
        if (!is_free(builder, names, includes, stretch))
            continue;
        const StoredFile *named = NULL;
        if (word->kind != WORD_PATH)
            add_word(builder, word, &name_of_word);
        else if ((named = file_named_by(builder->query, builder->file, word->name)))
            vector_push(&builder->includes,
                        (IncludeLink){word->offset, word->length, named->path, true});
    }
    vector_merge_sort(&builder->names, compare_names);
    vector_merge_sort(&builder->includes, compare_includes);
    map_release(&name_of_word);
    scan_release(&scan);
}

static void fill_facts(Query *query, const StoredFile *file, TextRange range, Window *window)
{
    Builder builder = {.query = query, .file = file, .range = range};
    for (uint32_t chunk = stored_chunk_of_offset(file, range.start);
         chunk < file->chunk_count && file->chunks[chunk].offset < range.end; chunk++)
        take_facts(&builder, chunk_facts(query, file, chunk));
    vector_each (occurrence, &builder.occurrences)
        entry_note_definition(query, file, occurrence);
    add_names(&builder);
    add_tags(&builder);
    add_words(&builder);

    window->names = answer_copy(query, &builder.names);
    window->name_count = builder.names.count;
    window->includes = answer_copy(query, &builder.includes);
    window->include_count = builder.includes.count;
    window->inactive = answer_copy(query, &builder.inactive);
    window->inactive_count = builder.inactive.count;

    vector_release(&builder.occurrences);
    vector_release(&builder.names);
    vector_release(&builder.includes);
    vector_release(&builder.inactive);
    vector_release(&builder.hits);
    vector_release(&builder.defined);
    vector_release(&builder.others);
}

static Slice copy_text(Query *query, const StoredFile *file, TextRange range)
{
    Buffer text = {0};
    add_file_text(query, file, range.start, range.end, &text);
    return answer_take_text(query, &text);
}

static void fill_lines(Query *query, const StoredFile *file, Window *window)
{
    uint32_t count = window->line_count;
    uint32_t *starts = arena_allocate(&query->answers, (size_t)count + 1, sizeof *starts);
    window->line_starts = starts;
    if (!count)
        return;
    for (uint32_t i = 0; i <= count; i++)
        starts[i] = line_of_number(query, file, window->first_line + i).start;
    TextRange range = {starts[0], starts[count]};
    uint32_t chunk_start = file->chunks[stored_chunk_of_offset(file, range.start)].offset;
    Slice text = copy_text(query, file, (TextRange){chunk_start, range.end});
    window->lead_in = (uint32_t)MIN(range.start - chunk_start, text.length);
    window->text = (Slice){text.data + window->lead_in, text.length - window->lead_in};
    fill_facts(query, file, range, window);
}

bool query_window(Query *query, const char *path, uint32_t first_line, uint32_t line_count,
                  Window *window, Error *error)
{
    *window = (Window){.text = slice_of("")};
    const StoredFile *file = query_file(query, path);
    if (file) {
        window->found = true;
        window->path = file->path;
        window->compiled = stored_has_facts(file);
        window->basis = window->compiled ? file_basis(file) : BASIS_NAME;
        window->has_words = scanned_syntax(query, file) != SYNTAX_NONE;
        window->generated = file->generated;
        window->withheld = file->withheld;
        window->file_lines = file->lines;
        window->first_line = MAX(first_line, 1);
        if (window->first_line <= file->lines)
            window->line_count = MIN(line_count, file->lines - window->first_line + 1);
        fill_lines(query, file, window);
    }
    return query_check(query, error);
}
