/* A preprocessor that produces no text, only a trace. It works in one of two ways.
 *
 * With a guide, which says what the compiler really included and skipped, it follows the compiler
 * and expands every macro. That finds what libclang keeps silent about (macros used by macros,
 * #undef, pasted names) and exactly which names each stretch of text depends on.
 *
 * Without one it scans: it judges conditions and finds headers itself, and takes each word of the
 * text as a use of that name and of all that its macro mentions. That is quick, and close enough to
 * plan preludes by. */
#ifndef REFSCOPE_INDEX_PREPROC_PREPROCESSOR_H
#define REFSCOPE_INDEX_PREPROC_PREPROCESSOR_H

#include "facts/harvest.h"
#include "index/preproc/search.h"
#include "index/preproc/source.h"
#include "index/preproc/words.h"

typedef struct {
    uint32_t offset;      /* of the directive's # */
    const char *spelling; /* without quotes */
    uint32_t file;        /* NONE if it was not found */
    uint32_t visit;       /* NONE if the compiler did not enter it */
} GuideInclude;

typedef struct {
    uint32_t start, end;
} Range;

typedef struct {
    uint32_t offset, part;
} PartStart;

/* One reading of a file by the compiler. */
typedef struct {
    uint32_t file;
    VECTOR(GuideInclude) includes; /* in order */
    VECTOR(Range) skipped;   /* in order: from a branch's # into the line that ends the skip */
    VECTOR(PartStart) parts; /* the preprocessor fills these in, in order */
} Visit;

enum { VISIT_COMMAND_LINE, VISIT_MAIN };
typedef VECTOR(Visit) Guide;

void guide_release(Guide *guide);

/* Either list may have repeats. */
typedef struct {
    Numbers users; /* files: those whose text has a #embed or a __has_embed */
    Numbers found; /* names: the paths that they may have read */
} Embeds;

/* Where a name was used as text: see USE_TEXT. */
typedef struct {
    uint32_t name;
    uint32_t file, offset; /* of the name, or of the call of the macro that brought it */
    bool may_matter;       /* it stands outside any braces, is measured, or goes into a _Pragma */
} TextUse;

/* The names whose macros may differ from unit to unit. See vary.c. */
typedef struct {
    Map names;
    bool allows_text;          /* else only USE_DEFINED is traced */
    VECTOR(TextUse) text_uses; /* the preprocessor adds these, if it has a guide */
    size_t settled;            /* how many came before the present call */
} Variation;

/* A site and the macro that it names. */
typedef struct {
    TraceSite site;
    uint32_t macro;
} NamedMacro;
typedef VECTOR(NamedMacro) NamedMacros;

typedef struct Preprocessor Preprocessor;

/* All four are borrowed. `guide` is NULL to scan, and then `harvest` may be too. */
Preprocessor *preprocessor_create(Trace *trace, const Tree *tree, Guide *guide, Harvest *harvest);
void preprocessor_destroy(Preprocessor *pp);

/* For setting the folders before a run, and for more lookups after it. */
HeaderSearch *preprocessor_search(Preprocessor *pp);
/* Takes the --embed-dir words among `flags`, whose strings it borrows. */
void preprocessor_set_embed_folders(Preprocessor *pp, const Strings *flags);
/* Lets the caller change each file's text as it is read, or supply that of one which is not there.
 * The file's hash stays that of the disk. */
typedef void TextFilter(void *data, const char *path, Buffer *text);
void preprocessor_filter_texts(Preprocessor *pp, TextFilter *filter, void *data);
/* EVENT_USE is left out of the trace unless this is called. */
void preprocessor_trace_uses(Preprocessor *pp);

/* To be filled in before a run, and read after it. It starts with no names. */
Variation *preprocessor_variation(Preprocessor *pp);
/* Whether a macro only gives strings, if `defined` has each name's macro. Then its uses of other
 * macros are appended to `uses`, unless that is NULL. */
bool preprocessor_gives_text(Preprocessor *pp, const Numbers *defined, uint32_t macro,
                             NamedMacros *uses);
/* A pasted name, with an N for each number that holds a value of __COUNTER__; or NULL if there is
 * none. The place is that of the outermost macro's name. */
const char *preprocessor_uncounted_name(Preprocessor *pp, Arena *arena, const char *name,
                                        uint32_t file, uint32_t offset);

/* Replaces the limits on the steps of one expansion and of one scan. A step is about one token. */
void preprocessor_limit_steps(Preprocessor *pp, size_t steps);
/* "PATH: cause" if the last run met a limit, or NULL. Such a trace may lack uses, so nothing may be
 * shared on its word. A scan stops there. With a guide only the rest of one expansion is lost. */
const char *preprocessor_refusal(const Preprocessor *pp);

/* `text` holds one macro on each line, as it would follow #define. */
void preprocessor_define_built_ins(Preprocessor *pp, const char *text);

/* The NAME of "-DNAME(x)=value" or of "-UNAME". */
static inline Slice macro_of_flag(const char *flag)
{
    return (Slice){flag + strlen("-D"), strcspn(flag + strlen("-D"), "=(")};
}

/* Applies a -D or -U word. An `assumed` one has been applied by a prelude, and is only traced. */
void preprocessor_apply_flag(Preprocessor *pp, const char *flag, bool assumed);

/* With a guide: follows the forced includes, then the main file. */
void preprocessor_follow(Preprocessor *pp);
/* Whether the last run missed a header that the tree includes under no condition. The unit then
 * has an error with any compiler's macros. */
bool preprocessor_lacks_header_anyway(const Preprocessor *pp);
/* The words that reached the compiler's parser: see words.h. */
const ParsedWords *preprocessor_words(const Preprocessor *pp);
/* What it met of #embed and __has_embed. Where they found nothing is in the search's `absent`. */
const Embeds *preprocessor_embeds(const Preprocessor *pp);
/* Scanning: these give false if a header is missing, or an #error or a limit is reached. The first
 * also does for a header that embeds a file. */
bool preprocessor_scan_include(Preprocessor *pp, const char *spelling);
bool preprocessor_scan_main(Preprocessor *pp, const char *path);

/* The name that stands for the state of #pragma pack. All code uses it. */
uint32_t preprocessor_packing_name(const Preprocessor *pp);

/* A file's text, read once. It is empty if the file cannot be read. */
Slice preprocessor_text(Preprocessor *pp, uint32_t file);
/* The same with its directives. */
const SourceFile *preprocessor_source(Preprocessor *pp, uint32_t file);
/* Between scans: drops the files' texts once they exceed a budget. They are read again as needed,
 * and define the same macros as before. */
void preprocessor_trim(Preprocessor *pp, size_t budget);

/* The macro whose definition holds a place, or 0. */
SymbolId preprocessor_macro_at(Preprocessor *pp, uint32_t file, uint32_t offset);
/* Adds a use of `macro` to the harvest. */
void preprocessor_add_use(Preprocessor *pp, TraceSite site, uint32_t macro, uint32_t part);
/* Adds the calls of a group, given the macros of its open names and the next value of __COUNTER__.
 */
void preprocessor_add_calls(Preprocessor *pp, const CallGroup *group, const uint32_t *macros,
                            size_t macro_count, uint32_t counter, uint32_t part);
/* For a prelude, after its walk: adds those of its own groups, each group in a new part. */
void preprocessor_share_calls(Preprocessor *pp, size_t first_group);
/* Adds the branches of a visit, at the #include that led to it. */
void preprocessor_add_visit(Preprocessor *pp, const TracedVisit *visit, const Lookup *lookup,
                            uint32_t part);

#endif
