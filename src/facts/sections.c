#include "facts/sections.h"

/* The length is known only now, so the head is written behind the bytes and then moved in front. */
void section_finish(Buffer *out, size_t start, uint32_t tag)
{
    size_t length = out->length - start;
    if (!length)
        return;
    wire_put_number(out, tag);
    wire_put_number(out, length);
    char head[16];
    size_t head_length = out->length - start - length;
    char *section = out->data + start;
    memcpy(head, section + length, head_length);
    memmove(section + head_length, section, length);
    memcpy(section, head, head_length);
}

void section_put_number(Buffer *out, uint32_t tag, uint64_t number)
{
    size_t start = out->length;
    if (number)
        wire_put_number(out, number);
    section_finish(out, start, tag);
}

Sections sections_split(Slice record)
{
    Sections sections = {0};
    Reader reader = wire_reader(record);
    while (reader.at < reader.end) {
        uint64_t tag = wire_number(&reader);
        Slice bytes = wire_slice(&reader);
        if (tag >= SECTION_TAG_LIMIT)
            continue;
        if (sections.by_tag[tag].data)
            wire_fail(&reader);
        sections.by_tag[tag] = bytes;
    }
    sections.damaged = reader.damaged;
    return sections;
}

bool sections_enter(const Sections *sections, uint32_t tag, Reader *reader)
{
    *reader = wire_reader(sections->by_tag[tag]);
    return reader->at < reader->end && !sections->damaged;
}

void sections_leave(Sections *sections, const Reader *reader)
{
    sections->damaged |= !wire_done(reader);
}

uint32_t sections_take_number(Sections *sections, uint32_t tag, size_t limit)
{
    Reader reader;
    if (!sections_enter(sections, tag, &reader))
        return 0;
    uint32_t number = wire_index(&reader, limit);
    sections_leave(sections, &reader);
    return number;
}
