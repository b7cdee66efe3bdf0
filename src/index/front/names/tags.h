/* Makes one file's tags, in two steps, between which ctags reads `input`. */
#ifndef REFSCOPE_FRONT_NAMES_TAGS_H
#define REFSCOPE_FRONT_NAMES_TAGS_H

#include "facts/model.h"
#include "index/front/names/code.h"
#include "index/front/names/ctags.h"

/* Set the first two, which are borrowed, and zero the rest. */
typedef struct {
    const char *path;
    Slice text;

    CtagsInput input; /* without a language if there is nothing for ctags to read */
    Code code;        /* what the input's lines are, for C and C++ */
    Facts facts;
} TaggedFile;

/* Adds the scanner's tags, and makes the input. */
void tags_begin(TaggedFile *file, const Ctags *ctags);
/* Adds the tags in the input's output, and releases all but the facts. */
void tags_finish(TaggedFile *file);

#endif
