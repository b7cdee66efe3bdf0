/* Many small zstd frames, with contexts that are made once: making one costs more than a chunk. */
#ifndef REFSCOPE_STORE_FRAME_H
#define REFSCOPE_STORE_FRAME_H

#include "base/buffer.h"

/* All zeroes is ready for use. */
typedef struct {
    struct ZSTD_CCtx_s *packer;
    struct ZSTD_DCtx_s *unpacker;
    Buffer packed;
} Framer;

void framer_release(Framer *framer);
/* One frame, with its size and a checksum. It lasts until the next call. */
Slice framer_pack(Framer *framer, Slice bytes);
/* Appends to `out`. False if the frame is damaged or would give more than `limit` bytes. */
bool framer_unpack(Framer *framer, Slice frame, size_t limit, Buffer *out);

#endif
