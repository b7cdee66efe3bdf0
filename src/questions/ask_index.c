/* The questions about the index as a whole: search and status. */
#include "questions/ask.h"

#include "query/core/text.h"

enum { SEARCH_LIMIT = 50 };

bool ask_search(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    SearchQuestion question = {.text = parameter_text(&inquiry->values, &search_operand),
                               .is_regex = parameter_is_set(&inquiry->values, &regex_option),
                               .paging = inquiry_paging(inquiry, SEARCH_LIMIT),
                               .summarizes = inquiry->is_for_json};
    if (!query_search_all(inquiry->query, &question, &answer->search, error))
        return false;
    if (answer->search.hint)
        answer_add_note(answer, answer->search.hint);
    query_cite_results(inquiry->query, &answer->search.symbols);
    query_cite_results(inquiry->query, &answer->search.files);
    query_cite_results(inquiry->query, &answer->search.lines);
    return true;
}

bool ask_status(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    return query_status(inquiry->query, &answer->status, error) &&
           query_count_code(inquiry->query, &answer->status, error);
}
