#include "store/traits.h"

#include "facts/sections.h"

void traits_encode(const StoredFile *file, Buffer *out)
{
#define PUT_TRAIT(tag, member, Type, limit) section_put_number(out, tag, file->member);
    FILE_TRAITS(PUT_TRAIT)
}

bool traits_decode(Slice bytes, StoredFile *file)
{
    Sections sections = sections_split(bytes);
#define TAKE_TRAIT(tag, member, Type, limit)                                                       \
    file->member = (Type)sections_take_number(&sections, tag, limit);
    FILE_TRAITS(TAKE_TRAIT)
    return !sections.damaged;
}
