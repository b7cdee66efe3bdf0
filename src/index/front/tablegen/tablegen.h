/* The front end for TableGen, which docs/tablegen.md describes. It has two parts:
 *
 *     build_records.c  runs the user's llvm-tblgen for the generated files that units read
 *     descriptions.c   cross-references the .td files themselves, with no program */
#ifndef REFSCOPE_FRONT_TABLEGEN_TABLEGEN_H
#define REFSCOPE_FRONT_TABLEGEN_TABLEGEN_H

#include "index/front/host/front_end.h"
#include "index/front/tablegen/describe.h"

extern const FrontEnd tablegen_front_end;

/* Adds the records, and appends the roots that the build runs. Their strings are in the run's
 * arena. */
void build_records_add(FrontRun *run, DescribedRoots *roots);
/* Reads those roots, and then the run's other files. */
void descriptions_add(FrontRun *run, const DescribedRoots *roots);

#endif
