/* zstd frames, each with its size and a checksum. */
#ifndef REFSCOPE_BASE_FRAME_H
#define REFSCOPE_BASE_FRAME_H

#include "base/buffer.h"

enum { FRAME_QUICK = 1, FRAME_SMALL = 3 }; /* zstd's levels */

/* Appends one frame. */
void frame_pack(Buffer *out, Slice bytes, int level);
/* Replaces `out`. False if the frame is damaged or would give more than `limit` bytes. */
bool frame_unpack(Buffer *out, Slice frame, size_t limit);

/* For many small frames, since making a context costs more than one of them. All zeroes is ready
 * for use. */
typedef struct {
    struct ZSTD_CCtx_s *packer;
    struct ZSTD_DCtx_s *unpacker;
    Buffer packed;
} Framer;

void framer_release(Framer *framer);
/* One quick frame, which lasts until the next call. */
Slice framer_pack(Framer *framer, Slice bytes);
/* Like frame_unpack, but it appends. */
bool framer_unpack(Framer *framer, Slice frame, size_t limit, Buffer *out);

#endif
