/* Sorts a command's allowed flags into a unit, and works out its language and target. */
#ifndef REFSCOPE_INDEX_COMPDB_FLAGS_H
#define REFSCOPE_INDEX_COMPDB_FLAGS_H

#include "index/compdb/command.h"
#include "index/compdb/interning.h"

/* The most flags that a unit may keep. The compiler's time grows faster than their number. */
enum { KEPT_FLAGS_LIMIT = 20000 };

/* The unit's strings and lists are the interner's. A unit of LANGUAGE_OTHER has no flags. */
bool flags_make_unit(Interner *interner, const CompileCommand *command, Unit *unit, Error *error);

/* The argument that names the source, if the command compiles one that is not its entry's file;
 * otherwise NULL. */
const char *flags_other_source(Interner *interner, const CompileCommand *command, Arena *arena);

#endif
