#include "store/frame.h"

#include <stdlib.h>
#include <zstd.h>

enum { LEVEL = 1 };

void framer_release(Framer *framer)
{
    ZSTD_freeCCtx(framer->packer);
    ZSTD_freeDCtx(framer->unpacker);
    buffer_release(&framer->packed);
    *framer = (Framer){0};
}

Slice framer_pack(Framer *framer, Slice bytes)
{
    if (!framer->packer) {
        framer->packer = ZSTD_createCCtx();
        if (!framer->packer)
            abort();
        ZSTD_CCtx_setParameter(framer->packer, ZSTD_c_compressionLevel, LEVEL);
        ZSTD_CCtx_setParameter(framer->packer, ZSTD_c_checksumFlag, 1);
    }
    size_t room = ZSTD_compressBound(bytes.length);
    char *frame = buffer_reserve(&framer->packed, room);
    size_t length = ZSTD_compress2(framer->packer, frame, room, bytes.data, bytes.length);
    if (ZSTD_isError(length)) /* With room for the bound, only memory can run out. */
        abort();
    return (Slice){frame, length};
}

bool framer_unpack(Framer *framer, Slice frame, size_t limit, Buffer *out)
{
    if (!framer->unpacker)
        framer->unpacker = ZSTD_createDCtx();
    if (!framer->unpacker)
        abort();
    /* The marks for an unknown and a faulty size are above every limit. */
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.length);
    if (size > limit)
        return false;
    size_t length = ZSTD_decompressDCtx(framer->unpacker, buffer_reserve(out, size), size,
                                        frame.data, frame.length);
    bool sound = !ZSTD_isError(length);
    buffer_set_length(out, out->length + (sound ? length : 0));
    return sound;
}
