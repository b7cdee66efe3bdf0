/* A file's traits are the small values of its record that no SQL needs to see. The column `traits`
 * holds them as tagged sections, so a file with none, as most are, costs no bytes. */
#ifndef REFSCOPE_STORE_TRAITS_H
#define REFSCOPE_STORE_TRAITS_H

#include "store/store.h"

/* A tag, a member of StoredFile, its type, and the number that its values stay below. */
#define FILE_TRAITS(X)                                                                             \
    X(1, generated, bool, 2)                                                                       \
    X(2, withheld, Withheld, WITHHELD_COUNT)

void traits_encode(const StoredFile *file, Buffer *out);
/* Sets the file's traits. False if the bytes are damaged. */
bool traits_decode(Slice bytes, StoredFile *file);

#endif
