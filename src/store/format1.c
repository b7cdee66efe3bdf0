/* All that exists only to read an index of format 1. Such an index is never changed: `index` and
 * `link` write a new one in its place. */
#include "store/format.h"

#include "store/chunk.h"
#include "store/name_list.h"

/* The chunk has four lists in a fixed order, then the ids of its symbols, and last their count. */
static bool decode_chunk(const StoredFile *file, uint32_t chunk, ChunkFacts *facts)
{
    const size_t width = sizeof(SymbolId);
    RowReader reader = chunk_start_decoding(file, chunk, facts);
    Slice bytes = buffer_slice(&facts->bytes);
    if (bytes.length < width)
        return !bytes.length;
    size_t ids_end = bytes.length - width;
    Reader tail = wire_reader(slice_range(bytes, ids_end, bytes.length));
    uint64_t count = wire_hash(&tail);
    if (count > ids_end / width)
        return false;
    size_t ids_start = ids_end - (count * width);
    reader.wire = wire_reader(slice_range(bytes, ids_start, ids_end));
    chunk_take_ids(&reader.wire, facts);
    reader.wire = wire_reader(slice_range(bytes, 0, ids_start));
    rows_take_occurrences(&reader, &facts->occurrences);
    rows_take_details(&reader, &facts->details);
    rows_take_includes(&reader, &facts->includes);
    chunk_take_inactive(&reader, facts);
    return wire_done(&reader.wire);
}

/* `meta` is one row, with a column for each value. */
#define AND_META(name) " UNION ALL SELECT '" #name "', " #name " FROM meta"

const FormatReader format1_reader = {
    .select_meta = "SELECT 'tree', tree FROM meta" AND_META(clang_version) AND_META(units)
        AND_META(files) AND_META(symbols) AND_META(occurrences) AND_META(source_bytes),
    /* The only trait has a column. Its section is the tag 1, the length 1 and the value 1. */
    .select_file = "SELECT path, role, text_hash, chunks,"
                   " CASE WHEN generated THEN x'010101' END FROM file WHERE id = ?",
    .select_units = "SELECT path, outcome, reason, 0 FROM unit ORDER BY rowid",
    .select_relations = SELECT_RELATIONS("x''"),
    .decode_chunk = decode_chunk,
    .read_names = name_list_make,
};
