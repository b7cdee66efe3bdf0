/* The tree as a reader walks it: folders, and windows of files with what each name leads to. */
#ifndef REFSCOPE_QUERY_BROWSE_BROWSE_H
#define REFSCOPE_QUERY_BROWSE_BROWSE_H

#include "query/symbols/symbol.h"

typedef struct {
    const char *name;
    const char *path; /* in the index, without a slash at its end */
    bool is_folder;
    bool generated;        /* a generated file, or a build folder */
    uint64_t files;        /* in and under a folder; 1 for a file */
    uint64_t lines, bytes; /* of a file, or of all those files */
} FolderItem;

typedef struct {
    bool found;
    const FolderItem *entries; /* folders and then files, each sorted by name */
    size_t count;
} Folder;

/* `path` is "" for the root, which also lists build folders, or "/" for the top of the files
 * outside the tree. Any other has no slash at its end. */
bool query_folder(Query *query, const char *path, Folder *folder, Error *error);
/* The same without the counts of folders, whose cost follows all that lies under them. */
bool query_folder_names(Query *query, const char *path, Folder *folder, Error *error);
/* Whether a command of the database read the file, or any file under the folder. Only there can
 * code be found unreferenced. */
bool query_has_built_code(Query *query, const char *path);

typedef enum {
    LEADS_TO_DEFINITION,  /* a reference or declaration with one definition, at `target` */
    LEADS_TO_SEVERAL,     /* ask ASK_DEFINITIONS of `symbols`, or of query_symbols_at */
    LEADS_TO_DECLARATION, /* there is no definition; the first declaration is at `target` */
    LEADS_TO_USES,        /* a definition, or a name with nowhere to go: show `symbols` */
    LEADS_NOWHERE,        /* an unreferenced definition */
} Lead;

/* Offsets from here on are bytes from the start of the file. */

/* A token, or a few (`operator()`, `~Fifo`), that names symbols. */
typedef struct {
    uint32_t offset, length;
    Lead lead;
    /* Never empty. Those that are defined here come first. */
    SymbolList symbols;
    Position target;
    uint32_t roles; /* of all its occurrences; ROLE_IMPLICIT if it spells none of its symbols */
    /* With LEADS_NOWHERE: it has declarations, derived classes or overriders to show even so. */
    bool has_relatives;
    bool is_by_name; /* no compiler resolved it, so its name alone says where it leads */
} Name;

typedef struct {
    uint32_t offset, length; /* the file's name, with its quotes */
    const char *path;        /* in the index */
    bool is_by_name;
} IncludeLink;

typedef struct {
    uint32_t start, end;
} TextRange;

/* Some lines of a file. Each list holds what touches those lines, sorted by offset, and no two
 * items of a list overlap. */
typedef struct {
    bool found;
    const char *path;
    bool compiled;  /* some unit read it */
    Basis basis;    /* of most of its links */
    bool has_words; /* what no compiler resolved in it is linked by name */
    bool generated;
    Withheld withheld;
    uint32_t file_lines; /* in the whole file */

    uint32_t first_line, line_count;
    /* line_count + 1 offsets: where each line starts, and where the last one ends. */
    const uint32_t *line_starts;
    /* The lines with their line ends. Its first byte has the offset line_starts[0]. */
    Slice text;
    /* How many bytes of the file stand in memory just before `text`. They start outside any comment
     * or literal, so a lexer can start there. */
    uint32_t lead_in;

    const Name *names;
    size_t name_count;
    const IncludeLink *includes;
    size_t include_count;
    const TextRange *inactive;
    size_t inactive_count;
} Window;

/* Up to `line_count` lines from `first_line`, which counts from 1. A window past the file's end, or
 * of no lines, is a cheap way to learn of the file alone. */
bool query_window(Query *query, const char *path, uint32_t first_line, uint32_t line_count,
                  Window *window, Error *error);

#endif
