#include "support/sample.h"

#include "base/file.h"
#include "base/hash.h"
#include "support/test.h"
#include "text/lexer.h"
#include "text/lines.h"

static void release_file(SampleFile *file)
{
    buffer_release(&file->text);
    facts_release(&file->facts);
}

void sample_release(Sample *sample)
{
    vector_each (file, &sample->files)
        release_file(*file);
    vector_release(&sample->files);
    vector_release(&sample->units);
    tree_release(&sample->tree);
    arena_release(&sample->arena);
}

Symbol sample_symbol(Sample *sample, SymbolKind kind, const char *qualified, uint32_t flags)
{
    Symbol symbol = {.kind = kind, .flags = flags};
    symbol.name = symbol.qualified = arena_string(&sample->arena, qualified);
    for (const char *colons; (colons = strstr(symbol.name, "::"));)
        symbol.name = colons + 2;
    if (kind == KIND_MACRO && (flags & SYMBOL_OPEN))
        symbol.id = symbol_id_of_name(slice_of(qualified));
    else
        symbol.id = hash_add_number(hash_add_number(hash_string(qualified), kind), flags);
    return symbol;
}

void sample_remove_file(Sample *sample, const char *path)
{
    vector_each (file, &sample->files) {
        if (string_equal((*file)->path, path)) {
            release_file(*file);
            *file = sample->files.items[--sample->files.count];
            return;
        }
    }
}

SampleFile *sample_file(Sample *sample, const char *path, const char *text)
{
    SampleFile *file = arena_allocate(&sample->arena, 1, sizeof *file);
    *file = (SampleFile){.path = arena_string(&sample->arena, path), .role = FILE_COMPILED};
    buffer_add_string(&file->text, text);
    sample_remove_file(sample, path);
    vector_push(&sample->files, file);
    return file;
}

/* Past the last line, it is the end of the text. */
static uint32_t start_of_line(const SampleFile *file, uint32_t line)
{
    Numbers starts = {0};
    lines_find(buffer_slice(&file->text), &starts);
    uint32_t start = starts.items[MIN(line, starts.count) - 1];
    vector_release(&starts);
    return start;
}

uint32_t sample_offset(const SampleFile *file, uint32_t line, const char *word)
{
    const char *text = buffer_string(&file->text);
    size_t length = strlen(word);
    uint32_t start = start_of_line(file, line);
    uint32_t end = start_of_line(file, line + 1);
    if (length == 0)
        return start;
    for (uint32_t at = start; at + length <= end; at++) {
        bool joins_before = at > start && is_word_byte(text[at - 1]) && is_word_byte(word[0]);
        bool joins_after = is_word_byte(text[at + length]) && is_word_byte(word[length - 1]);
        if (memcmp(text + at, word, length) == 0 && !joins_before && !joins_after)
            return at;
    }
    fail_msg("%s:%u has no \"%s\"", file->path, line, word);
    return start;
}

void sample_mark(SampleFile *file, uint32_t line, const char *word, uint32_t roles, Symbol symbol,
                 Symbol container)
{
    vector_push(&file->facts.symbols, symbol);
    if (container.id)
        vector_push(&file->facts.symbols, container);
    vector_push(&file->facts.occurrences, (Occurrence){.offset = sample_offset(file, line, word),
                                                       .length = (uint32_t)strlen(word),
                                                       .roles = roles,
                                                       .symbol = symbol.id,
                                                       .container = container.id});
}

void sample_tag(SampleFile *file, uint32_t line, const char *word, SymbolKind kind, uint32_t flags)
{
    uint32_t offset = sample_offset(file, line, word);
    uint32_t length = (uint32_t)strlen(word);
    vector_push(&file->facts.tags,
                (NameTag){offset, length, offset, offset + length, 0, kind, flags, "", ""});
}

void sample_relate(SampleFile *file, RelationKind kind, Symbol from, Symbol to)
{
    vector_push(&file->facts.symbols, from);
    vector_push(&file->facts.symbols, to);
    vector_push(&file->facts.relations, (Relation){.kind = kind, .from = from.id, .to = to.id});
}

void sample_include(SampleFile *file, uint32_t line, const char *name, const char *path)
{
    vector_push(&file->facts.includes, (Include){.offset = sample_offset(file, line, name),
                                                 .length = (uint32_t)strlen(name),
                                                 .path = arena_string(&file->facts.arena, path)});
}

void sample_activate(SampleFile *file, uint32_t first, uint32_t last)
{
    vector_push(&file->facts.active,
                (Span){.start = start_of_line(file, first), .end = start_of_line(file, last + 1)});
}

static void copy_facts(const SampleFile *file, Facts *facts)
{
    vector_each (symbol, &file->facts.symbols)
        vector_push(&facts->symbols, *symbol);
    vector_each (occurrence, &file->facts.occurrences)
        vector_push(&facts->occurrences, *occurrence);
    vector_each (detail, &file->facts.details)
        vector_push(&facts->details, *detail);
    vector_each (relation, &file->facts.relations)
        vector_push(&facts->relations, *relation);
    vector_each (include, &file->facts.includes)
        vector_push(&facts->includes, *include);
    vector_each (tag, &file->facts.tags)
        vector_push(&facts->tags, *tag);
    vector_each (call, &file->facts.macro_calls)
        vector_push(&facts->macro_calls, *call);
    vector_each (span, &file->facts.active)
        vector_push(&facts->active, *span);
    vector_each (attachment, &file->facts.attachments)
        vector_push(&facts->attachments, *attachment);
    if (!facts->active.count && file->role == FILE_COMPILED)
        vector_push(&facts->active, (Span){.end = (uint32_t)file->text.length});
}

/* It takes in pointers and padding too, which only makes it differ more often than it must. */
#define add_items(digest, vector)                                                                  \
    hash_add_slice(                                                                                \
        digest, (Slice){(const char *)(vector)->items, (vector)->count * sizeof *(vector)->items})

static uint64_t digest_facts(const Facts *facts)
{
    uint64_t digest = add_items(0, &facts->symbols);
    digest = add_items(digest, &facts->occurrences);
    digest = add_items(digest, &facts->details);
    digest = add_items(digest, &facts->relations);
    digest = add_items(digest, &facts->includes);
    digest = add_items(digest, &facts->tags);
    digest = add_items(digest, &facts->macro_calls);
    digest = add_items(digest, &facts->attachments);
    return add_items(digest, &facts->active);
}

static bool read_file(void *context, const LinkFile *wanted, Buffer *text, Facts *facts,
                      Error *error)
{
    Sample *sample = context;
    sample->reads++;
    vector_each (file, &sample->files) {
        if (string_equal((*file)->path, wanted->path)) {
            buffer_set_length(text, 0);
            buffer_add_slice(text, buffer_slice(&(*file)->text));
            copy_facts(*file, facts);
            return true;
        }
    }
    return error_set(error, "the sample has no %s", wanted->path);
}

static int compare_files(const void *left, const void *right)
{
    return strcmp(((const LinkFile *)left)->path, ((const LinkFile *)right)->path);
}

bool sample_try_link(Sample *sample, const char *folder, LinkTotals *totals, Error *error)
{
    Tree tree = sample->tree;
    if (!tree.root)
        tree.root = folder;
    LinkInput input = {.tree = &tree,
                       .clang_version = "clang version 19.1.7",
                       .parsed = sample->parsed,
                       .shared = sample->shared,
                       .units = {sample->units.items, sample->units.count, sample->units.count},
                       .read = read_file,
                       .context = sample,
                       .has_names = sample->has_names,
                       .threads = 3,
                       .posting_budget = sample->posting_budget};
    vector_each (file, &sample->files)
        vector_push(&input.files, (LinkFile){(*file)->path, (*file)->role,
                                             hash_slice(buffer_slice(&(*file)->text)),
                                             digest_facts(&(*file)->facts), (*file)->withheld, 0});
    vector_sort(&input.files, compare_files);
    sample->reads = 0;
    bool done = file_make_folders(folder, error) && link_index(folder, &input, totals, error);
    vector_release(&input.files);
    return done;
}

LinkTotals sample_link(Sample *sample, const char *folder)
{
    LinkTotals totals = {0};
    Error error;
    if (!sample_try_link(sample, folder, &totals, &error))
        fail_msg("%s", error.message);
    return totals;
}

Store *sample_open(Sample *sample, const char *folder)
{
    sample_link(sample, folder);
    Error error;
    Store *store = store_open(folder, &error);
    if (!store)
        fail_msg("%s", error.message);
    return store;
}
