/* Each kind gets loops of its own, so that the compiler puts the kind's code into them. */
#include "facts/rows.h"

#include "facts/kinds.h"

#include <assert.h>

#define ADD_BIT(tag, ...) +(UINT64_C(1) << (tag))
#define OR_BIT(tag, ...) | (UINT64_C(1) << (tag))
#define EACH_TAG(X) (0 X(SECTION_SYMBOLS, ) X(SECTION_INACTIVE, ) FACT_KINDS(X))
static_assert(EACH_TAG(ADD_BIT) == EACH_TAG(OR_BIT), "two sections have the same tag");
static_assert(EACH_TAG(OR_BIT) >> SECTION_TAG_LIMIT == 0, "a tag is too high");

void row_writer_release(RowWriter *writer)
{
    vector_release(&writer->ids);
    map_release(&writer->indexes);
}

#define DEFINE_PUT(tag, Type, kind, name)                                                          \
    void rows_put_##name(RowWriter *writer, const Type *facts, size_t count)                       \
    {                                                                                              \
        writer->offset = writer->start;                                                            \
        writer->container = 0;                                                                     \
        wire_put_number(writer->out, count);                                                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            if (writer->is_fragment)                                                               \
                wire_put_number(writer->out, facts[i].part);                                       \
            kind##_put(writer, &facts[i]);                                                         \
        }                                                                                          \
    }
FACT_KINDS(DEFINE_PUT)

/* The list grows row by row, so a forged count takes no more room than the bytes can fill. */
#define DEFINE_TAKE(tag, Type, kind, name)                                                         \
    void rows_take_##name(RowReader *reader, Type##Rows *list)                                     \
    {                                                                                              \
        Reader *wire = &reader->wire;                                                              \
        reader->offset = reader->start;                                                            \
        reader->container = 0;                                                                     \
        for (size_t left = wire_count(wire); left && !wire->damaged; left--) {                     \
            bool counts = !reader->is_fragment || part_counts(reader->counted, wire_u32(wire));    \
            Type fact = kind##_take(reader);                                                       \
            if (counts)                                                                            \
                vector_push(list, fact);                                                           \
        }                                                                                          \
    }
FACT_KINDS(DEFINE_TAKE)
