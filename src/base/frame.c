#include "base/frame.h"

#include "base/memory.h"

#include <zstd.h>

void framer_release(Framer *framer)
{
    ZSTD_freeCCtx(framer->packer);
    ZSTD_freeDCtx(framer->unpacker);
    buffer_release(&framer->packed);
    *framer = (Framer){0};
}

static void pack(Framer *framer, Slice bytes, int level, Buffer *out)
{
    if (!framer->packer) {
        framer->packer = ZSTD_createCCtx();
        if (!framer->packer)
            memory_exhausted();
        ZSTD_CCtx_setParameter(framer->packer, ZSTD_c_compressionLevel, level);
        ZSTD_CCtx_setParameter(framer->packer, ZSTD_c_checksumFlag, 1);
    }
    size_t room = ZSTD_compressBound(bytes.length);
    size_t length =
        ZSTD_compress2(framer->packer, buffer_reserve(out, room), room, bytes.data, bytes.length);
    if (ZSTD_isError(length)) /* With room for the bound, nothing else can go wrong. */
        memory_exhausted();
    buffer_set_length(out, out->length + length);
}

Slice framer_pack(Framer *framer, Slice bytes)
{
    buffer_set_length(&framer->packed, 0);
    pack(framer, bytes, FRAME_QUICK, &framer->packed);
    return buffer_slice(&framer->packed);
}

void frame_pack(Buffer *out, Slice bytes, int level)
{
    Framer framer = {0};
    pack(&framer, bytes, level, out);
    framer_release(&framer);
}

bool framer_unpack(Framer *framer, Slice frame, size_t limit, Buffer *out)
{
    if (!framer->unpacker)
        framer->unpacker = ZSTD_createDCtx();
    if (!framer->unpacker)
        memory_exhausted();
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

bool frame_unpack(Buffer *out, Slice frame, size_t limit)
{
    Framer framer = {0};
    buffer_set_length(out, 0);
    bool is_sound = framer_unpack(&framer, frame, limit, out);
    framer_release(&framer);
    return is_sound;
}
