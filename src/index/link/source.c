/* Settles a file's facts, and derives the rest in one pass over its tokens. */
#include "index/link/source.h"

#include "base/file.h"
#include "base/hash.h"
#include "index/link/cutter.h"
#include "index/link/words.h"
#include "text/lines.h"

void source_release(LinkSource *source)
{
    buffer_release(&source->text);
    facts_release(&source->facts);
    vector_release(&source->line_starts);
    vector_release(&source->chunks);
    vector_release(&source->inactive);
    vector_release(&source->mentions);
}

void source_settle(LinkSource *source)
{
    facts_fit(&source->facts, (uint32_t)source->text.length);
    facts_normalize(&source->facts);
}

bool source_read(LinkSource *source, const LinkInput *input, const LinkFile *file, Error *error)
{
    *source = (LinkSource){.path = file->path, .role = file->role, .withheld = file->withheld};
    if (!input->read(input->context, file, &source->text, &source->facts, error))
        return false;
    if (source->text.length > FILE_SIZE_LIMIT)
        return error_set(error, "cannot index %s: it is over the limit of %zu bytes", file->path,
                         FILE_SIZE_LIMIT);
    source_settle(source);
    return true;
}

uint64_t source_digest(const LinkSource *source)
{
    return hash_add_number(facts_digest(&source->facts), source->role);
}

static void find_inactive(LinkSource *source)
{
    uint32_t at = 0;
    vector_each (active, &source->facts.active) {
        if (at < active->start)
            vector_push(&source->inactive, (Span){.start = at, .end = active->start});
        at = active->end;
    }
    if (at < source->text.length)
        vector_push(&source->inactive, (Span){.start = at, .end = (uint32_t)source->text.length});
}

/* `words` is NULL to find only the chunks. */
static void read_tokens(LinkSource *source, WordReader *words)
{
    Slice text = buffer_slice(&source->text);
    source->chunks.count = 0;
    Cutter cutter = cutter_start(&source->line_starts, &source->chunks);
    if (words || text.length > CHUNK_BYTES) {
        Lexer lexer = lexer_start(text, 0);
        for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
            cutter_take(&cutter, &token);
            if (words)
                words_take(words, &token);
        }
    }
    if (words)
        words_finish(words);
    cutter_finish(&cutter);
}

/* Where the compiler has spelled a symbol, a definition by name has nothing to add. */
static void drop_covered_tags(Facts *facts)
{
    size_t next = 0;
    size_t kept = 0;
    uint32_t covered_end = 0;
    vector_each (tag, &facts->tags) {
        for (; next < facts->occurrences.count &&
               facts->occurrences.items[next].offset <= tag->offset;
             next++) {
            const Occurrence *occurrence = &facts->occurrences.items[next];
            if (!(occurrence->roles & ROLE_IMPLICIT))
                covered_end = MAX(covered_end, occurrence->offset + occurrence->length);
        }
        if (tag->offset >= covered_end)
            facts->tags.items[kept++] = *tag;
    }
    facts->tags.count = kept;
}

void source_derive(LinkSource *source)
{
    lines_find(buffer_slice(&source->text), &source->line_starts);
    if (role_has_facts(source->role))
        find_inactive(source);
    read_tokens(source, source->role == FILE_TEXT ? NULL : words_start(source));
    drop_covered_tags(&source->facts);
}

void source_find_chunks(LinkSource *source)
{
    read_tokens(source, NULL);
}
