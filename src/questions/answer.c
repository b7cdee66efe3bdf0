#include "questions/answer.h"

#include <assert.h>

void answer_add_note(Answer *answer, const char *note)
{
    assert(answer->note_count < ANSWER_MOST_NOTES);
    answer->notes[answer->note_count++] = note;
}

bool answer_has_results(const Answer *answer)
{
    switch (answer->kind) {
    case ANSWER_PLACES:
        return answer->results.count > 0 || answer->is_found;
    case ANSWER_REPORT:
        return answer->page.count > 0 || answer->is_found;
    case ANSWER_SEARCH:
        return answer->search.count > 0;
    case ANSWER_TABLE:
        return answer->table.count > 0;
    case ANSWER_STATUS:
        break;
    }
    return true;
}
