/* One file on its way into the index. source_read gives its text and merged facts, and
 * source_derive adds what follows from those alone. */
#ifndef REFSCOPE_INDEX_LINK_SOURCE_H
#define REFSCOPE_INDEX_LINK_SOURCE_H

#include "index/link/link.h"

typedef VECTOR(ChunkStart) ChunkStarts;

typedef struct {
    Symbol name; /* the word's open symbol */
    uint32_t line;
    MentionReason reason;
} SourceMention;

typedef struct {
    const char *path;
    FileRole role;
    Withheld withheld;
    Buffer text;
    Facts facts;

    /* Set by source_derive. */
    Numbers line_starts;
    ChunkStarts chunks; /* with one more at the end */
    Spans inactive;
    VECTOR(SourceMention) mentions;
} LinkSource;

void source_release(LinkSource *source);

/* Clamps or drops the facts that leave the text, and normalizes the rest. */
void source_settle(LinkSource *source);
/* Reads the text and the facts, and settles those. Release the source either way. */
bool source_read(LinkSource *source, const LinkInput *input, const LinkFile *file, Error *error);
/* Of the role and the settled facts. */
uint64_t source_digest(const LinkSource *source);

/* Finds the lines, chunks, inactive spans and mentions, and adds the uses of unbound macro names to
 * the facts. Occurrences stay sorted, but symbols do not, and may repeat. It drops each tag that an
 * occurrence covers, unless that is implicit. */
void source_derive(LinkSource *source);
/* Cuts the text into chunks again, after it and its lines have changed. */
void source_find_chunks(LinkSource *source);

#endif
