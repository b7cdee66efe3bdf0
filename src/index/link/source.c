/* Settles a file's facts, and derives the rest in one pass over its tokens. */
#include "index/link/source.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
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

/* Each of these mends a fact if it can, and says whether to keep it. */

static bool fit_occurrence(Occurrence *occurrence, uint32_t size)
{
    occurrence->part = 0;
    occurrence->length = MIN(occurrence->length, size - occurrence->offset);
    return occurrence->offset < size && occurrence->symbol && (occurrence->roles & ROLE_CLASSES);
}

static bool fit_detail(Detail *detail, uint32_t size)
{
    detail->part = 0;
    detail->end = MIN(detail->end, size);
    detail->start = MIN(detail->start, detail->end);
    return detail->offset < size && detail->symbol;
}

static bool fit_include(Include *include, uint32_t size)
{
    include->part = 0;
    include->length = MIN(include->length, size - include->offset);
    return include->offset < size;
}

static bool fit_span(Span *span, uint32_t size)
{
    span->part = 0;
    span->end = MIN(span->end, size);
    return span->start < span->end;
}

static bool fit_attachment(Attachment *attachment, uint32_t size)
{
    attachment->part = 0;
    return attachment->offset <= size && attachment->bytes.length <= ATTACHMENT_SIZE_LIMIT;
}

static bool fit_relation(Relation *relation)
{
    relation->part = 0;
    return relation->kind < RELATION_COUNT && relation->from && relation->to;
}

static void fit_facts(Facts *facts, uint32_t size)
{
    vector_keep_if(occurrence, &facts->occurrences, fit_occurrence(occurrence, size));
    vector_keep_if(detail, &facts->details, fit_detail(detail, size));
    vector_keep_if(include, &facts->includes, fit_include(include, size));
    vector_keep_if(span, &facts->active, fit_span(span, size));
    vector_keep_if(attachment, &facts->attachments, fit_attachment(attachment, size));
    vector_keep_if(relation, &facts->relations, fit_relation(relation));
    vector_keep_if(symbol, &facts->symbols, symbol->id && symbol->kind < KIND_COUNT);
}

/* For arrays of items that have neither padding nor pointers. */
static uint64_t add_bytes(uint64_t digest, const void *items, size_t count, size_t size)
{
    return hash_add_slice(digest, (Slice){items, count * size});
}

static uint64_t digest_facts(uint64_t digest, const Facts *facts)
{
    digest =
        add_bytes(digest, facts->occurrences.items, facts->occurrences.count, sizeof(Occurrence));
    digest = add_bytes(digest, facts->relations.items, facts->relations.count, sizeof(Relation));
    digest = add_bytes(digest, facts->active.items, facts->active.count, sizeof(Span));
    vector_each (symbol, &facts->symbols) {
        const uint64_t parts[] = {digest,
                                  symbol->id,
                                  symbol->kind,
                                  symbol->flags,
                                  hash_string(symbol->name),
                                  hash_string(symbol->qualified)};
        digest = hash_slice((Slice){(const char *)parts, sizeof parts});
    }
    vector_each (detail, &facts->details) {
        const uint64_t parts[] = {digest,
                                  detail->offset,
                                  detail->start,
                                  detail->end,
                                  detail->known,
                                  detail->symbol,
                                  (uint64_t)detail->value,
                                  detail->size_bits,
                                  detail->offset_bits,
                                  hash_string(detail->signature)};
        digest = hash_slice((Slice){(const char *)parts, sizeof parts});
    }
    vector_each (include, &facts->includes) {
        digest = hash_add_number(digest, map_pair(include->offset, include->length));
        digest = hash_add_string(digest, include->path);
    }
    vector_each (attachment, &facts->attachments) {
        digest = hash_add_number(digest, map_pair(attachment->offset, attachment->kind));
        digest = hash_add_number(hash_add_number(digest, attachment->key), attachment->ordinal);
        digest = hash_add_slice(digest, attachment->bytes);
    }
    return digest;
}

void source_settle(LinkSource *source)
{
    fit_facts(&source->facts, (uint32_t)source->text.length);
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
    return digest_facts(source->role, &source->facts);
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

void source_derive(LinkSource *source)
{
    lines_find(buffer_slice(&source->text), &source->line_starts);
    if (source->role == FILE_COMPILED)
        find_inactive(source);
    read_tokens(source, source->role == FILE_TEXT ? NULL : words_start(source));
}

void source_find_chunks(LinkSource *source)
{
    read_tokens(source, NULL);
}
