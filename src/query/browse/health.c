/* Counts files by what became of them, and reads the place out of an error's text. */
#include "query/browse/health.h"

#include "query/core/internal.h"

/* NULL for a file of the tree that was not built. */
static FileCount *count_for(Coverage *coverage, const StoredFile *file)
{
    if (!tree_holds(file->path))
        return &coverage->outside;
    if (file->role != FILE_COMPILED)
        return NULL;
    return file->generated ? &coverage->generated : &coverage->written;
}

bool query_coverage(Query *query, Coverage *coverage, Error *error)
{
    *coverage = (Coverage){0};
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, "", &files);
    vector_each (file, &files) {
        FileCount *count = count_for(coverage, *file);
        if (!count)
            continue;
        count->files++;
        count->lines += (*file)->lines;
    }
    vector_release(&files);
    return query_check(query, error);
}

/* Reads ":12", and moves past it. 0 if that is not there. */
static uint32_t take_number(const char **at)
{
    size_t digits = **at == ':' ? strspn(*at + 1, "0123456789") : 0;
    if (digits == 0 || digits > strlen("999999999"))
        return 0;
    uint32_t number = (uint32_t)strtoul(*at + 1, NULL, 10);
    *at += 1 + digits;
    return number;
}

/* A reason with a place reads "PATH:LINE:COLUMN: message", and the path may have colons too. */
bool query_diagnosis(Query *query, const UnitTrouble *trouble, Diagnosis *diagnosis, Error *error)
{
    const char *reason = trouble->reason;
    *diagnosis =
        (Diagnosis){.has_source = query_file(query, trouble->path) != NULL, .message = reason};
    for (const char *colon = strchr(reason, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *at = colon;
        uint32_t line = take_number(&at);
        uint32_t column = take_number(&at);
        if (!line || !column || !string_starts_with(at, ": "))
            continue;
        Slice path = {reason, (size_t)(colon - reason)};
        const StoredFile *file = query_file(query, arena_slice(&query->answers, path));
        if (!file || line > file->lines)
            continue;
        Slice text = line_of_number(query, file, line).text;
        diagnosis->place = (Position){file->path, line, column};
        diagnosis->message = at + strlen(": ");
        diagnosis->text = (Slice){arena_slice(&query->answers, text), text.length};
        break;
    }
    return query_check(query, error);
}
