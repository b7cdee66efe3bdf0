#include "index/driver/summary.h"

#include "index/compdb/similar.h"
#include "text/terminal.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_UNITS_NAMED = 20, MOST_WITHHELD_NAMED = 5, MOST_SKIPPED_NAMED = 3 };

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
        count += !unit->is_guessed && unit->outcome == outcome;
    return count;
}

static size_t count_indexed(const LinkInput *input)
{
    return count_units(input, UNIT_CLEAN) + count_units(input, UNIT_WITH_ERRORS);
}

static void name_units(const LinkInput *input, UnitOutcome outcome, const char *label)
{
    size_t count = 0;
    vector_each (unit, &input->units)
        if (!unit->is_guessed && unit->outcome == outcome && ++count <= MOST_UNITS_NAMED)
            say_of_unit(label, unit->path, unit->reason);
    if (count > MOST_UNITS_NAMED)
        terminal_say("... and %zu more; `refscope status` lists them all",
                     count - MOST_UNITS_NAMED);
}

void summary_failures(const LinkInput *input)
{
    name_units(input, UNIT_WITH_ERRORS, "indexed with errors");
    name_units(input, UNIT_FAILED, "failed");
    size_t count = 0;
    vector_each (unit, &input->units)
        count += unit_was_read_as_clang(unit);
    if (count)
        terminal_say("note: %zu unit%s read as clang would, since libclang finds errors in the "
                     "branches that the build's compiler takes; `refscope status` lists them.",
                     count, count == 1 ? " was" : "s were");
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
    if (count_indexed(input))
        return true;
    summary_failures(input);
    return error_set(error, "no unit could be parsed, so the index was left as it was");
}

static void name_skipped(const LinkInput *input)
{
    Buffer names = {0};
    size_t count = 0;
    vector_each (unit, &input->units)
        if (unit_is_skipped(unit) && ++count <= MOST_SKIPPED_NAMED)
            buffer_format(&names, "%s%s (%s)", count > 1 ? ", " : "", unit->path, unit->reason);
    if (count)
        terminal_say("Skipped %zu of the database's entries: %s%s.", count, buffer_string(&names),
                     count > MOST_SKIPPED_NAMED ? ", and more that `refscope status` lists" : "");
    buffer_release(&names);
}

static void say_what_was_guessed(const LinkInput *input)
{
    size_t count = 0;
    size_t clean = 0;
    vector_each (unit, &input->units) {
        count += unit->is_guessed;
        clean += unit->is_guessed && unit->outcome == UNIT_CLEAN;
    }
    if (count)
        terminal_say("Guessed the flags of %zu file%s that no command reads; %zu parsed cleanly.",
                     count, plural(count), clean);
    if (!input->declines_to_guess)
        return;
    size_t unread = 0;
    vector_each (file, &input->files)
        unread += file->role == FILE_TEXT && !file->withheld && similar_takes(file->path);
    terminal_say("note: No command reads %zu C and C++ files, which is too many to parse unasked. "
                 "--guess all parses them with the flags of similar units.",
                 unread);
}

void summary_coverage(const LinkInput *input, const LinkTotals *totals)
{
    say_what_was_guessed(input);
    name_skipped(input);
    const CodeCoverage *code = &totals->coverage;
    if (code->guessed.files || code->by_name.files)
        terminal_say("Lines of code: %" PRIu64 " built in %" PRIu64 " file%s, %" PRIu64
                     " guessed in %" PRIu64 ", %" PRIu64 " by name only in %" PRIu64 ".",
                     code->built.lines, code->built.files, plural(code->built.files),
                     code->guessed.lines, code->guessed.files, code->by_name.lines,
                     code->by_name.files);
}

void summary_totals(const LinkInput *input, const char *written, const LinkTotals *totals,
                    double seconds)
{
    size_t failed = count_units(input, UNIT_FAILED);
    size_t units = count_indexed(input) + failed;
    terminal_say("Indexed %zu of %zu unit%s%s%s: %u parsed, %u of them on a prelude; %zu with "
                 "errors, %zu failed.",
                 units - failed, units, plural(units), seconds > 0 ? " in " : "",
                 seconds > 0 ? duration(seconds).text : "", input->parsed, input->shared,
                 count_units(input, UNIT_WITH_ERRORS), failed);
    terminal_say("%s holds %" PRIu64 " file%s with %" PRIu64 " occurrence%s, in %.1f MB.", written,
                 totals->files, plural(totals->files), totals->occurrences,
                 plural(totals->occurrences), (double)totals->index_bytes / 1e6);
}
