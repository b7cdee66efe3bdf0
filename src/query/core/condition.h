/* A condition as a user types it, on a table's column or a record's field: A=VALUE or A~NAME. */
#ifndef REFSCOPE_QUERY_CORE_CONDITION_H
#define REFSCOPE_QUERY_CORE_CONDITION_H

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

typedef struct {
    const char *subject, *wanted; /* without the blanks around them */
    bool is_has;                  /* `~`, and not `=` */
    /* `wanted` as an integer, if it is one in decimal, hexadecimal or binary, or true or false. */
    bool is_number, is_negative;
    uint64_t number;
} ValueCondition;

/* Gives `count` conditions in `arena`, or NULL. `forms` tells in an error how one is written. */
const ValueCondition *conditions_parse(const char *const *texts, size_t count, const char *forms,
                                       Arena *arena, Error *error);

/* Whether a value is `wanted`, or a string with that content; for `~`, a string with that in it. */
bool condition_fits_text(const ValueCondition *condition, const char *text);

#endif
