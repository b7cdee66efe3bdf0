/* Sorts a command's allowed flags into a unit, and works out its language and target. */
#ifndef REFSCOPE_COMPDB_FLAGS_H
#define REFSCOPE_COMPDB_FLAGS_H

#include "compdb/command.h"
#include "compdb/pool.h"

/* The unit's strings and lists are the pool's. A unit of LANGUAGE_OTHER has no flags. */
Unit flags_make_unit(Pool *pool, const Command *command);

#endif
