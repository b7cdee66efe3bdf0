/* Builds a small index from hand-made facts, through the real linker:
 *
 *     Sample sample = {0};
 *     Symbol f = sample_symbol(&sample, KIND_FUNCTION, "ns::f", 0);
 *     SampleFile *file = sample_file(&sample, "a.c", "void f() {}\nvoid g() { f(); }\n");
 *     sample_mark(file, 1, "f", ROLE_DEFINITION, f, NO_CONTAINER);
 *     Store *store = sample_open(&sample, scratch->folder);
 *
 * A fault fails the test. */
#ifndef REFSCOPE_TESTS_SUPPORT_SAMPLE_H
#define REFSCOPE_TESTS_SUPPORT_SAMPLE_H

#include "index/link/link.h"

/* A test may change any of this between links. */
typedef struct {
    const char *path;
    FileRole role;
    Withheld withheld;
    Buffer text;
    Facts facts; /* without `active` spans, all of the file is active */
} SampleFile;

/* All zeroes is an empty sample, whose root is the index's folder. */
typedef struct {
    Arena arena;
    Tree tree;
    VECTOR(SampleFile *) files;
    VECTOR(LinkUnit) units; /* sorted by path */
    uint32_t parsed, shared;
    bool has_names;
    size_t posting_budget;
    _Atomic size_t reads; /* of files, by the last link */
} Sample;

void sample_release(Sample *sample);

/* The name is what follows the last "::". Equal arguments give equal ids; to tell two such symbols
 * apart, change the id of one. A macro with SYMBOL_OPEN is the open symbol of its name. */
Symbol sample_symbol(Sample *sample, SymbolKind kind, const char *qualified, uint32_t flags);

/* Adds a FILE_COMPILED, in place of any file of that path. It belongs to the sample. */
SampleFile *sample_file(Sample *sample, const char *path, const char *text);
void sample_remove_file(Sample *sample, const char *path);

/* Where `word` first stands as a whole word on `line`, which counts from 1; "" gives its start. */
uint32_t sample_offset(const SampleFile *file, uint32_t line, const char *word);

#define NO_CONTAINER ((Symbol){0})
/* Adds an occurrence at sample_offset. */
void sample_mark(SampleFile *file, uint32_t line, const char *word, uint32_t roles, Symbol symbol,
                 Symbol container);
/* Adds a tag at sample_offset. */
void sample_tag(SampleFile *file, uint32_t line, const char *word, SymbolKind kind, uint32_t flags);
void sample_relate(SampleFile *file, RelationKind kind, Symbol from, Symbol to);
/* `name` is spelled as on the line, with its quotes; `path` is the one in the index. */
void sample_include(SampleFile *file, uint32_t line, const char *name, const char *path);
/* Makes the lines from `first` to `last` active, and those that no such call names inactive. */
void sample_activate(SampleFile *file, uint32_t first, uint32_t last);

/* Each brings `folder`/index.db up to date. The caller closes the store. */
bool sample_try_link(Sample *sample, const char *folder, LinkTotals *totals, Error *error);
LinkTotals sample_link(Sample *sample, const char *folder);
Store *sample_open(Sample *sample, const char *folder);

#endif
