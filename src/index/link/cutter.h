/* Cuts a text into chunks of whole lines, at places where a lexer can start afresh. */
#ifndef REFSCOPE_INDEX_LINK_CUTTER_H
#define REFSCOPE_INDEX_LINK_CUTTER_H

#include "index/link/source.h"
#include "text/lexer.h"

enum {
    CHUNK_BYTES = 16 << 10,    /* no chunk is larger, unless it has no place to cut */
    UNBROKEN_BYTES = 256 << 10 /* a longer comment, string or directive is cut all the same */
};

/* Lines count from 0 here. */
typedef struct {
    const Numbers *line_starts;
    ChunkStarts *chunks;
    uint32_t line;       /* of the last token that started one */
    uint32_t clean_line; /* the last one before which a cut may fall */
    uint32_t token_end;
} Cutter;

/* `chunks` is empty. Both are borrowed until cutter_finish. */
Cutter cutter_start(const Numbers *line_starts, ChunkStarts *chunks);
/* Takes every token in order, comments too. */
void cutter_take(Cutter *cutter, const Token *token);
/* Adds the entry for the end of the text. */
void cutter_finish(Cutter *cutter);

#endif
