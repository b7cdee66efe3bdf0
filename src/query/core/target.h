/* From what a user typed or pointed at to the symbols that it names. Lists are sorted by qualified
 * name and then by id, and are empty if nothing is named. */
#ifndef REFSCOPE_QUERY_CORE_TARGET_H
#define REFSCOPE_QUERY_CORE_TARGET_H

#include "query/symbols/symbol.h"

enum { TARGET_MOST_BYTES = 8192 };

/* `target` is NAME, FILE:NAME, FILE:LINE, FILE:LINE:NAME, FILE:LINE:COLUMN or id:ID. It is an error
 * if it is malformed or too long, or if FILE names no file or several. `working_folder` is as for
 * query_find_file. */
bool query_target(Query *query, const char *target, const char *working_folder, SymbolList *symbols,
                  Error *error);

/* Cuts the last field off a target and returns it, or gives NULL if there is only one. */
char *target_cut_last_field(char *text);

/* As query_symbol. Another version may have the symbol under another id, as after a move to another
 * file, so failing that it is the first with the name `qualified`, which may be NULL. */
bool query_symbol_or_namesake(Query *query, SymbolId id, const char *qualified,
                              const Symbol **symbol, Error *error);

/* The place of a FILE:LINE:COLUMN that query_target has accepted; none for any other target. */
Position query_target_place(Query *query, const char *target, const char *working_folder);

/* For a question about a place rather than a symbol. FILE:LINE:NAME gives the column of that word,
 * and FILE:LINE the column 0. A target without a line is an error. */
bool query_target_spot(Query *query, const char *target, const char *working_folder,
                       Position *place, Error *error);

/* The symbols of the token that covers a place. */
bool query_symbols_at(Query *query, Position place, SymbolList *symbols, Error *error);

/* The index path of `file`: a path from `working_folder` (absolute, or NULL where there is none),
 * a path in the index, or the end of exactly one. Anything else is an error. */
bool query_find_file(Query *query, const char *file, const char *working_folder, const char **path,
                     Error *error);
/* The same for a file or a folder. The root gives "". */
bool query_find_path(Query *query, const char *file_or_folder, const char *working_folder,
                     const char **path, Error *error);

/* The other way: a path from `working_folder`, unless the file lies outside the tree. */
const char *query_path_from(const Query *query, Arena *arena, const char *working_folder,
                            const char *path);

#endif
