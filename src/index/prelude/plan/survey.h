/* The survey scans units with refscope's preprocessor, to learn which regions (see trace.h) each
 * one reads, and how.
 *
 * A *reading* is one way in which a region comes out. These lines have two readings if only some
 * units are compiled with -DDEBUG:
 *
 *     #ifdef DEBUG
 *     void check_heap(void);
 *     #endif
 *
 * A prelude can hold only one reading of each region, so the planner must know which units
 * agree.
 *
 * Call survey_start, then survey_unit for each unit, and survey_release at the end. In between,
 * the planner scans the headers of its layers with `pp`, and survey_pieces tells how those read. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_SURVEY_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_SURVEY_H

#include "index/prelude/plan/plan.h"
#include "index/preproc/script.h"

/* A region, known by its place. One may also stand for an unguarded header that has nothing but
 * directives and regions, since a prelude can read that, and the unit can read it again. */
typedef struct {
    uint32_t file;
    uint32_t offset; /* as in a Piece */
    uint32_t spelling,
        opened; /* names: what the tree's #include says, and the path found; or NONE */
    /* It is an unguarded header with code. Only #import keeps a unit from reading it again. */
    bool needs_import;
    uint32_t piece;  /* the latest that read it, which the trace may have forgotten */
    Numbers parents; /* the regions that include it */
} Region;

/* One way in which a region comes out. Units that read it alike share one of these. */
typedef struct {
    uint32_t region; /* NONE for a main file */
    uint32_t tokens; /* in its own text, without its children's */
    uint32_t guard;  /* a name, or NONE */
    bool in_tree;
    uint32_t event_count;
    const Event *events; /* of its first script */
} Reading;

/* A unit begins a reading. Its steps are in order, and the first is its main file. */
typedef struct {
    uint32_t region, reading;
    uint32_t code_at; /* how many steps had begun when its first token came; NONE if it has none */
} Step;

typedef VECTOR(Step) Steps;

typedef struct {
    Trace trace;
    TraceMark blank; /* of the trace with only the built-in macros */
    Preprocessor *pp;
    const Scripts *scripts;
    const Dialect *dialect;
    VECTOR(Region) regions;
    VECTOR(Reading) readings;
    Map region_by_place, reading_by_signature;
    Numbers region_by_macro; /* where it was last seen defined */
    Map usual_constant;      /* by name: the first constant that a quoted use saw */
    Map inclusions;          /* pairs of a region and one that it includes */
    Numbers reading_by_script;
} Survey;

/* The plan's tree and dialect are borrowed. */
void survey_start(Survey *survey, const Plan *plan);
void survey_release(Survey *survey);

/* Scans a unit, appends its steps, and rewinds the trace to `blank`. */
void survey_unit(Survey *survey, const PlannedUnit *unit, Steps *steps);
/* Appends the steps for what has been scanned since `mark`, and leaves the trace as it is. */
void survey_pieces(Survey *survey, const TraceMark *mark, Steps *steps);
/* NONE if the trace has not read the region, as far as survey_pieces has seen. */
uint32_t survey_piece_of(const Survey *survey, uint32_t region);

/* The region that defines a macro, or NONE. */
static inline uint32_t survey_region_of(const Survey *survey, uint32_t macro)
{
    return macro < survey->region_by_macro.count ? survey->region_by_macro.items[macro] : NONE;
}

#endif
