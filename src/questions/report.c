#include "questions/report.h"

#include "query/core/target.h"
#include "questions/ask.h"
#include "text/terminal.h"

void report_line(Report *report, const char *format, ...)
{
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&line, format, arguments);
    va_end(arguments);
    report_source(report, "", buffer_slice(&line));
    buffer_release(&line);
}

void report_source(Report *report, const char *start, Slice text)
{
    add_printable(&report->out, slice_of(start));
    add_printable(&report->out, text);
    buffer_add_byte(&report->out, '\n');
}

const char *report_path(const Report *report, const char *index_path)
{
    const Inquiry *inquiry = report->inquiry;
    return inquiry->shows_disk_paths ? query_path_from(inquiry->query, inquiry->arena,
                                                       inquiry->working_folder, index_path)
                                     : index_path;
}

void report_put(Report *report, const char *key, json_object *value)
{
    buffer_format(&report->out, "\"%s\":", key);
    value_emit(&report->out, value);
    buffer_add_byte(&report->out, ',');
}

void report_open_list(Report *report, const char *key)
{
    if (report->inquiry->is_for_json)
        buffer_format(&report->out, "\"%s\":[", key);
}

void report_add_item(Report *report, json_object *value)
{
    value_emit_item(&report->out, value);
}

void report_close_list(Report *report)
{
    if (report->inquiry->is_for_json)
        buffer_add_string(&report->out, "],");
}

void report_finish(Report *report, Answer *answer)
{
    answer->report = (Slice){arena_slice(report->inquiry->arena, buffer_slice(&report->out)),
                             report->out.length};
    buffer_release(&report->out);
}

ReportPage report_page(const Inquiry *inquiry, size_t total, size_t *first)
{
    PageRange page = paging_range(inquiry_paging(inquiry, 0), total);
    *first = page.first;
    return (ReportPage){page.count, total, .truncated = page.first + page.count < total};
}
