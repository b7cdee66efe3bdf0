/* Sends no more of a response than the client needs: nothing if it has the body, else gzip. */
#ifndef REFSCOPE_FACES_HTTP_TRANSFER_H
#define REFSCOPE_FACES_HTTP_TRANSFER_H

#include "base/buffer.h"

/* With its quotes. It is weak, since it stands for the body however that is compressed. */
typedef struct {
    char text[24];
} EntityTag;

EntityTag entity_tag_of(Slice body);
/* The headers may be NULL. */
bool entity_tag_matches(const EntityTag *tag, const char *if_none_match);
bool accepts_gzip(const char *accept_encoding);

/* False, with the body as it was, if that is too short to gain anything. */
bool gzip_in_place(Buffer *body);

#endif
