#include "index/driver/summary.h"

#include "text/terminal.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_UNITS_NAMED = 20, MOST_WITHHELD_NAMED = 5 };

Duration duration(double seconds)
{
    Duration made;
    unsigned whole = (unsigned)MIN(seconds + 0.5, 1e9);
    if (seconds < 10)
        snprintf(made.text, sizeof made.text, "%.1f s", seconds);
    else if (whole < 120)
        snprintf(made.text, sizeof made.text, "%u s", whole);
    else if (whole < 7200)
        snprintf(made.text, sizeof made.text, "%u min %02u s", whole / 60, whole % 60);
    else
        snprintf(made.text, sizeof made.text, "%u h %02u min", whole / 3600, whole / 60 % 60);
    return made;
}

void say_of_unit(const char *label, const char *path, const char *reason)
{
    if (string_starts_with(reason, path) && reason[strlen(path)] == ':')
        terminal_say("%s: %s", label, reason);
    else
        terminal_say("%s: %s: %s", label, path, reason);
}

static size_t count_units(const LinkInput *input, UnitOutcome outcome)
{
    size_t count = 0;
    vector_each (unit, &input->units)
        count += unit->outcome == outcome;
    return count;
}

static void name_units(const LinkInput *input, UnitOutcome outcome, const char *label)
{
    size_t count = 0;
    vector_each (unit, &input->units)
        if (unit->outcome == outcome && ++count <= MOST_UNITS_NAMED)
            say_of_unit(label, unit->path, unit->reason);
    if (count > MOST_UNITS_NAMED)
        terminal_say("... and %zu more; `refscope status` lists them all",
                     count - MOST_UNITS_NAMED);
}

void summary_failures(const LinkInput *input)
{
    name_units(input, UNIT_WITH_ERRORS, "indexed with errors");
    name_units(input, UNIT_FAILED, "failed");
}

void summary_withheld(const LinkInput *input)
{
    size_t count = 0;
    vector_each (file, &input->files)
        if (file->withheld && ++count <= MOST_WITHHELD_NAMED)
            terminal_say("note: The text of %s is withheld, because %s.", file->path,
                         withheld_reason(file->withheld));
    if (count > MOST_WITHHELD_NAMED)
        terminal_say("note: So is that of %zu more.", count - MOST_WITHHELD_NAMED);
}

bool summary_has_facts(const LinkInput *input, Error *error)
{
    if (count_units(input, UNIT_FAILED) < input->units.count)
        return true;
    summary_failures(input);
    return error_set(error, "no unit could be parsed, so the index was left as it was");
}

void summary_totals(const LinkInput *input, const char *written, const LinkTotals *totals,
                    double seconds)
{
    size_t units = input->units.count;
    size_t failed = count_units(input, UNIT_FAILED);
    terminal_say("Indexed %zu of %zu unit%s%s%s: %u parsed, %u of them on a prelude; %zu with "
                 "errors, %zu failed.",
                 units - failed, units, plural(units), seconds > 0 ? " in " : "",
                 seconds > 0 ? duration(seconds).text : "", input->parsed, input->shared,
                 count_units(input, UNIT_WITH_ERRORS), failed);
    terminal_say("%s holds %" PRIu64 " file%s with %" PRIu64 " occurrence%s, in %.1f MB.", written,
                 totals->files, plural(totals->files), totals->occurrences,
                 plural(totals->occurrences), (double)totals->index_bytes / 1e6);
}
