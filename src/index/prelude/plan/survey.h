/* Scans units to learn which regions each reads, and how. One region read under other macros is
 * another *reading*; a prelude can hold only one reading of each region. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_SURVEY_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_SURVEY_H

#include "index/job/job.h"
#include "index/preproc/preprocessor.h"

/* Also stands for an unguarded header that has nothing but directives and regions: a prelude can
 * read it, and the unit again. */
typedef struct {
    uint32_t file;
    uint32_t offset;
    uint32_t spelling, opened; /* names: how the tree includes it; NONE if it never does */
    bool needs_import; /* an unguarded header with code, which only #import keeps from being read
                          again */
} Region;

typedef struct {
    uint32_t region; /* NONE for a main file */
    uint32_t tokens;
    const uint32_t *children; /* regions */
    const Event *uses;        /* of macros that its own text does not set */
    uint32_t child_count, use_count;
} Reading;

/* A unit's readings, in the order in which they begin. */
typedef struct {
    uint32_t reading;
    uint32_t code_at; /* how many had begun when its first token came; NONE if it has none */
} Step;

typedef VECTOR(Step) Steps;

typedef struct {
    Arena arena;
    Trace trace;
    TraceMark blank;  /* with only the built-in macros */
    uint32_t packing; /* the name that each stretch of code uses first */
    Preprocessor *pp;
    const Dialect *dialect;
    VECTOR(Region) regions;
    VECTOR(Reading) readings;
    Map region_by_place, reading_by_signature;
    Map region_of_macro; /* where it was last seen defined */
    Map usual_constant;  /* by name: the first that was seen quoted */
    Numbers set_by;      /* by name: the region whose text last defined or undefined it */
} Survey;

/* The tree and the dialect are borrowed. */
void survey_start(Survey *survey, const Tree *tree, const Dialect *dialect);
void survey_release(Survey *survey);

/* Fills `steps`, and rewinds the trace to blank. */
void survey_unit(Survey *survey, const Unit *unit, const Strings *macros, Steps *steps);
/* The same for the pieces that the trace has gained since `mark`. */
void survey_pieces(Survey *survey, const TraceMark *mark, Steps *steps);

#endif
