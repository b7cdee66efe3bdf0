/* The functions that the table of questions points to, and the parameters that they read. */
#ifndef REFSCOPE_QUESTIONS_ASK_H
#define REFSCOPE_QUESTIONS_ASK_H

#include "questions/catalog.h"

AskFunction ask_about_target, ask_origin, ask_unused, ask_includes, ask_includers, ask_table,
    ask_search, ask_blame, ask_log, ask_impact, ask_versions, ask_diff, ask_status;
AskFunction ask_calls, ask_path;

/* TableGen's records. These parameters are defined beside them, in ask_records.c. */
AskFunction ask_record, ask_records;
extern const Parameter record_operand, class_option, field_condition_option, root_option;

/* About the preprocessor. */
AskFunction ask_expand;
extern const Parameter place_operand, included_operand, steps_option;

/* Operands. */
extern const Parameter from_operand, to_operand;
extern const Parameter target_operand, variable_operand, file_operand, folder_operand,
    search_operand, revision_operand, lines_operand, old_version_operand, new_version_operand;

/* Options. */
extern const Parameter tree_option, direct_option, via_option, chains_option;
extern const Parameter limit_option, offset_option, role_option, path_option, origin_option,
    everywhere_option, built_option, depth_option, doubtful_option, only_generated_option,
    kind_option, where_option, sort_option, names_option, regex_option, git_timeout_option,
    exported_option, remove_option;

/* From `limit` and `offset`. A `default_limit` of 0 is none. */
Paging inquiry_paging(const Inquiry *inquiry, unsigned default_limit);
/* Sets the answer's targets to the symbols that `target` names. */
bool inquiry_find_targets(const Inquiry *inquiry, const char *target, Answer *answer, Error *error);

/* All the values of an option that repeats, in the inquiry's arena. */
const char *const *inquiry_texts(const Inquiry *inquiry, const Parameter *option, size_t *count);

/* From `everywhere` and `built`. */
bool inquiry_reach(const Inquiry *inquiry, Reach *reach, Error *error);
/* From `kind`: a bit for each SymbolKind, or 0 for all. */
uint32_t inquiry_kinds(const Inquiry *inquiry);
/* From `path` and `origin`. */
FileFilter inquiry_files(const Inquiry *inquiry);
/* With git's `timeout`. */
History inquiry_history(const Inquiry *inquiry);

#endif
