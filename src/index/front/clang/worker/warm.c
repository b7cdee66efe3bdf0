/* The compiler is given a stub for its main file. libclang's indexer calls back at the stub's first
 * declaration, and that call is the pause. The stub's last line includes a file in memory, in which
 * each copy of the process writes an #include of its own unit before it returns to the compiler. */
#include "index/front/clang/worker/warm.h"

#include "base/clock.h"
#include "index/front/clang/worker/extract.h"
#include "index/front/clang/worker/parse.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_BROKEN = 2 };

typedef struct {
    CXIndex index;
    Job job; /* the first, with the file of the present one */
    Extraction extraction;
    int requests, replies;
    int pointer; /* the descriptor that the stub's last line names */
    const char *stub, *pointer_path;
    bool is_copy;
} Warm;

static void load_specializations(const ParseRecord *record, CXTranslationUnit unit)
{
    const Trace *trace = &record->trace;
    uint32_t file = NONE;
    CXSourceLocation start = clang_getNullLocation();
    vector_each (partial, &record->partials) {
        if (partial->file != file) {
            file = partial->file;
            CXFile handle = clang_getFile(unit, trace_disk_path(trace, file));
            start = clang_getLocationForOffset(unit, handle, 0);
        }
        if (!start.int_data)
            continue;
        CXSourceLocation location = start;
        location.int_data += partial->offset;
        clang_getCursorDefinition(clang_getCursor(unit, location));
    }
}

/* Does now what each unit would have to. */
static void warm_up(Extraction *extraction)
{
    load_specializations(&extraction->record, extraction->locator.unit);
    /* To measure these, libclang reads every header of the prelude that has one. */
    clang_disposeSourceRangeList(clang_getAllSkippedRanges(extraction->locator.unit));
    const Trace *trace = &extraction->record.trace;
    for (uint32_t file = 0; file < trace->files.count; file++)
        if (trace->files.items[file].hash)
            preprocessor_text(extraction->pp, file);
}

static _Noreturn void end_as(int status)
{
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BROKEN);
}

/* True in the copy. The original comes back once the copy has done its job. */
static bool fork_copy(void)
{
    pid_t original = getpid();
    pid_t copy = fork();
    if (copy == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == original)
        return true;
    if (copy <= 0)
        _exit(EXIT_BROKEN);
    int status = 0;
    while (waitpid(copy, &status, 0) < 0 && errno == EINTR) {
    }
    if (status)
        end_as(status);
    return false;
}

/* Returns only in a copy, with the job that it is to do. */
static void branch_off(Warm *warm)
{
    Buffer request = {0};
    double unreported = clock_cpu() - warm->extraction.phase_start;
    while (!fork_copy()) {
        unreported = 0;
        Job next;
        if (!message_receive(warm->requests, &request))
            _exit(0);
        if (!job_decode(&next, buffer_slice(&request)))
            _exit(EXIT_BROKEN);
        warm->job.file = next.file;
        job_release(&next);
    }
    warm->is_copy = true;
    warm->extraction.phase_start = clock_cpu() - unreported;
}

static void point_to_unit(const Warm *warm)
{
    int own = memfd_create("unit", MFD_CLOEXEC);
    if (own >= 0 && !strpbrk(warm->job.file, "\"\\\r\n?") &&
        dprintf(own, "#include \"%s\"\n", warm->job.file) > 0)
        dup2(own, warm->pointer);
}

static void pause_parse(CXClientData data, const CXIdxDeclInfo *declaration)
{
    Warm *warm = data;
    CXCursor cursor = declaration->cursor;
    if (warm->is_copy || !clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        return;
    warm->extraction.locator.unit = clang_Cursor_getTranslationUnit(cursor);
    warm_up(&warm->extraction);
    branch_off(warm);
    point_to_unit(warm);
}

typedef struct {
    const Locator *locator;
    bool was_read, tells_difference;
} Inspection;

static bool has_word(Slice text, const char *word)
{
    return text.length && memmem(text.data, text.length, word, strlen(word));
}

static void inspect(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    Inspection *inspection = data;
    Slice text = {0};
    text.data = clang_getFileContents(inspection->locator->unit, file, &text.length);
    inspection->tells_difference |= has_word(text, "__INCLUDE_LEVEL__");
    if (depth == 2 && locator_is_scaffolding(inspection->locator, stack[0])) {
        inspection->was_read = true;
        inspection->tells_difference |= has_word(text, "pragma once");
    }
}

/* Whether the unit was read just as it would be as the main file. */
static bool was_read_as_main(const Locator *locator)
{
    Inspection inspection = {.locator = locator};
    clang_getInclusions(locator->unit, inspect, &inspection);
    return inspection.was_read && !inspection.tells_difference;
}

/* It parses in the ordinary way if the locator has no unit. */
static _Noreturn void finish(Warm *warm)
{
    Buffer reply = {0};
    extraction_finish(&warm->extraction, warm->index, &reply);
    _exit(message_send(warm->replies, buffer_slice(&reply)) ? 0 : EXIT_BROKEN);
}

/* The last call back. The job must be done in here: afterwards, loading more of the prelude would
 * have libclang call through a table that is gone. */
static void take_parse(CXClientData data, CXDiagnosticSet diagnostics, void *reserved)
{
    (void)diagnostics;
    (void)reserved;
    Warm *warm = data;
    if (!warm->is_copy)
        return;
    Locator *locator = &warm->extraction.locator;
    locator->scaffolding[0] = clang_getFile(locator->unit, warm->stub);
    locator->scaffolding[1] = clang_getFile(locator->unit, warm->pointer_path);
    if (!was_read_as_main(locator))
        *locator = (Locator){.trace = locator->trace, .tree = locator->tree};
    finish(warm);
}

/* Returns only if the compiler does not get as far as the pause, or the end. */
static void parse_warm(Warm *warm)
{
    Arena *arena = &warm->extraction.arena;
    Job job = extraction_own_flags(&warm->extraction);
    job.file = warm->stub = prelude_path(arena, job.prelude_folder, 0, "stub");
    warm->pointer_path = arena_format(arena, "/proc/self/fd/%d", warm->pointer);
    /* The semicolon is there because the parser looks one token ahead. */
    const char *text = arena_format(arena, "namespace __refscope_pause {};\n#include \"%s\"\n",
                                    warm->pointer_path);
    IndexerCallbacks callbacks = {.indexDeclaration = pause_parse, .diagnostic = take_parse};
    parse_with_callbacks(warm->index, &job, text, &callbacks, warm);
    warm->extraction.locator.unit = NULL;
    vector_release(&job.macros);
}

void warm_serve(CXIndex index, const Job *first, int requests, int replies)
{
    Warm warm = {.index = index,
                 .job = *first,
                 .requests = requests,
                 .replies = replies,
                 .pointer = memfd_create("unit", MFD_CLOEXEC)};
    if (extraction_begin(&warm.extraction, &warm.job, NULL) && warm.pointer >= 0)
        parse_warm(&warm);
    if (!warm.is_copy)
        branch_off(&warm);
    finish(&warm);
}
