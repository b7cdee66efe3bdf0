/* The functions that the table of questions points to, and the parameters that they read. */
#ifndef REFSCOPE_QUESTIONS_ASK_H
#define REFSCOPE_QUESTIONS_ASK_H

#include "questions/catalog.h"

AskFunction ask_about_target, ask_origin, ask_unused, ask_includes, ask_includers, ask_table,
    ask_search, ask_impact, ask_status;

/* Operands. */
extern const Parameter target_operand, variable_operand, file_operand, folder_operand,
    search_operand, revision_operand;

/* Options. */
extern const Parameter limit_option, offset_option, role_option, path_option, origin_option,
    everywhere_option, built_option, depth_option, doubtful_option, only_generated_option,
    kind_option, where_option, sort_option, regex_option, git_timeout_option;

/* From `limit` and `offset`. A `default_limit` of 0 is none. */
Paging inquiry_paging(const Inquiry *inquiry, unsigned default_limit);
/* Sets the answer's targets to the symbols that `target` names. */
bool inquiry_find_targets(const Inquiry *inquiry, const char *target, Answer *answer, Error *error);

#endif
