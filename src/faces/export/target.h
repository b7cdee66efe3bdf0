/* The folder that an export goes to. A list in it names every file that an export wrote, and no
 * other file is ever replaced or removed. A name joins the list before its file is made, so the
 * next export also clears up after one that was cut short. */
#ifndef REFSCOPE_FACES_EXPORT_TARGET_H
#define REFSCOPE_FACES_EXPORT_TARGET_H

#include "base/slice.h"
#include "faces/export/export.h"

typedef struct Target Target;

/* Makes the folder if need be. It refuses one that has files and no list, or that another export is
 * writing to. Close the result with target_close. */
Target *target_open(const char *folder, Error *error);
void target_close(Target *target);

/* `name` is relative, has no line end, and has no part that starts with a dot. */
bool target_write(Target *target, const char *name, Slice content, Error *error);
/* Removes what earlier exports wrote and this one did not. */
bool target_finish(Target *target, ExportTotals *totals, Error *error);

#endif
