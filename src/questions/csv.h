/* A table's rows as CSV, by RFC 4180: index, label, the columns, path and line. A cell gives its
 * value, else its text. On request a column whose values have names is followed by one of those. */
#ifndef REFSCOPE_QUESTIONS_CSV_H
#define REFSCOPE_QUESTIONS_CSV_H

#include "base/buffer.h"
#include "questions/table_answer.h"

/* Appends a header and the rows, as UTF-8 without control characters other than tab and the line
 * ends. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
void csv_table(Buffer *out, const TableAnswer *answer);

#endif
