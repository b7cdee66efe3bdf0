#include "base/output.h"

#include "base/file.h"
#include "base/wire.h"

enum { START_BYTES = 4096 };

/* Enters the protobuf field that comes first, if it has this number and a length. */
static bool enter_field(Reader *reader, uint64_t number)
{
    enum { HAS_LENGTH = 2 };
    return wire_number(reader) == (number << 3 | HAS_LENGTH) && wire_number(reader);
}

/* The first fields are Index.metadata, its tool_info and that one's name. */
static bool is_scip(Slice start)
{
    Reader reader = wire_reader(start);
    return enter_field(&reader, 1) && enter_field(&reader, 2) && wire_number(&reader) == '\n' &&
           slice_is(wire_slice(&reader), "refscope");
}

OutputKind output_kind(Slice start)
{
    start = slice_range(start, 0, START_BYTES);
    if (slice_starts_with(start, SITE_LIST_HEADING))
        return OUTPUT_SITE_LIST;
    if (slice_starts_with(start, TAGS_HEADING) && slice_contains(start, "\n" TAGS_PROGRAM))
        return OUTPUT_TAGS;
    if (slice_starts_with(start, SHARD_MAGIC))
        return OUTPUT_SHARD;
    return is_scip(start) ? OUTPUT_SCIP : OUTPUT_NONE;
}

bool output_read_start(const char *path, Buffer *start)
{
    return file_read_start(path, START_BYTES, start);
}
