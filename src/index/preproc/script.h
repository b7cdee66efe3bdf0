/* Scripts make it quick to scan thousands of units that read the same headers.
 *
 * A *script* is what one piece's own text did: the macros that it used and set, the headers that it
 * looked for and the regions that it asked for. When a scan comes to a header again, it *plays* a
 * script of it: if each use meets the same macro and each lookup finds the same file, the text
 * would do the same again, and need not be read. That is some ten times as quick.
 *
 * A played piece leaves only its definitions and lookups in the trace, so the uses of any piece are
 * to be read from its script. Equal scripts are stored once. */
#ifndef REFSCOPE_INDEX_PREPROC_SCRIPT_H
#define REFSCOPE_INDEX_PREPROC_SCRIPT_H

#include "index/preproc/preprocessor.h"

typedef struct {
    Piece piece; /* the first that had this script; its file is NONE for text outside any region */
    /* EVENT_USE, but for the macros that the script sets itself, EVENT_DEFINE, EVENT_LOOKUP and
     * EVENT_ENTER. The subjects of the last two are indexes into the lists below. */
    const Event *events;
    uint32_t event_count;
} Script;

typedef struct {
    VECTOR(Script) scripts;
    VECTOR(Lookup) lookups;
    VECTOR(Piece) regions;
    Map varied; /* the names for which a USE_DEFINED or a USE_TEXT has met two macros in headers */
} Scripts;

/* From now on a scan gives each piece a script, and plays them. The result grows, and lasts as long
 * as the preprocessor. */
const Scripts *preprocessor_keep_scripts(Preprocessor *pp);
/* The script of all that has been scanned outside any region since `mark`. */
uint32_t preprocessor_outer_script(Preprocessor *pp, const TraceMark *mark);

#endif
