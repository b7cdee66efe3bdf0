/* Lets a question word an answer that is no list of places, once for all faces. It writes JSON if
 * the inquiry `is_for_json`, and else text. */
#ifndef REFSCOPE_QUESTIONS_REPORT_H
#define REFSCOPE_QUESTIONS_REPORT_H

#include "questions/catalog.h"
#include "questions/json_value.h"

/* Start with the inquiry and zeroes, and end with report_finish. */
typedef struct {
    const Inquiry *inquiry;
    Buffer out;
} Report;

/* For text. All of the line is made printable, and a line end is added. */
__attribute__((format(printf, 2, 3))) void report_line(Report *report, const char *format, ...);
/* The same with source text at its end. */
void report_source(Report *report, const char *start, Slice text);
/* An index path as the asker would type it. */
const char *report_path(const Report *report, const char *index_path);

/* For JSON. They take over the value. A list is written an item at a time, to save memory.
 * Opening and closing one does nothing in text. */
void report_put(Report *report, const char *key, json_object *value);
void report_open_list(Report *report, const char *key);
void report_add_item(Report *report, json_object *value);
void report_close_list(Report *report);

void report_finish(Report *report, Answer *answer);

/* Which of `total` items the inquiry asks for: `count` of them, from `*first` on. */
ReportPage report_page(const Inquiry *inquiry, size_t total, size_t *first);

#endif
