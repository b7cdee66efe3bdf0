/* Asks the compiler about a dialect by parsing an empty file: which of the flags it accepts, where
 * it looks for system headers, and which macros it defines. */
#include "index/front/clang/worker/parse.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "index/front/clang/worker/pose.h"
#include "index/preproc/preprocessor.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define PROBE_FILE "/refscope-probe"

static bool has_errors(CXTranslationUnit unit)
{
    bool found = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        found |= clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

static bool is_accepted(CXIndex index, const Job *job)
{
    CXTranslationUnit unit = parse_job(index, job, NULL);
    bool accepted = unit && !has_errors(unit);
    clang_disposeTranslationUnit(unit);
    return accepted;
}

/* Adds the flags one by one, and twice over, since one flag may only make sense after another. */
static void keep_accepted_flags(CXIndex index, Job *job, const Strings *wanted)
{
    bool *is_kept = memory_allocate(wanted->count, sizeof *is_kept);
    for (size_t i = 0; i < wanted->count; i++) /* A folder is never refused, and there are many. */
        is_kept[i] = string_starts_with(wanted->items[i], "-i");
    Strings *flags = &job->dialect.flags;
    for (size_t round = 0; round < 2 * wanted->count + 1; round++) {
        size_t tried = round < 2 * wanted->count ? round % wanted->count : wanted->count;
        if (tried < wanted->count && is_kept[tried])
            continue;
        flags->count = 0;
        for (size_t i = 0; i < wanted->count; i++)
            if (is_kept[i] || i == tried)
                vector_push(flags, wanted->items[i]);
        if (tried < wanted->count)
            is_kept[tried] = is_accepted(index, job);
    }
    free(is_kept);
}

/* The search path is only ever printed, so standard error is caught meanwhile. */
static CXTranslationUnit parse_verbosely(CXIndex index, const Job *job, Buffer *printed)
{
    int capture = memfd_create("search path", MFD_CLOEXEC);
    int original = dup(STDERR_FILENO);
    if (capture < 0 || original < 0 || dup2(capture, STDERR_FILENO) < 0)
        abort();
    CXTranslationUnit unit = parse_job(index, job, "-v");
    dup2(original, STDERR_FILENO);
    off_t size = lseek(capture, 0, SEEK_END);
    if (size > 0 && pread(capture, buffer_reserve(printed, (size_t)size), (size_t)size, 0) == size)
        buffer_set_length(printed, (size_t)size);
    close(original);
    close(capture);
    return unit;
}

static void read_system_folders(const char *printed, Arena *arena, Strings *folders)
{
    const char *line = strstr(printed, "#include <...> search starts here:");
    while (line && (line = strchr(line, '\n')) && line[1] == ' ') {
        line += 2;
        vector_push(folders, arena_slice(arena, (Slice){line, strcspn(line, "\n")}));
    }
}

static enum CXChildVisitResult add_built_in(CXCursor cursor, CXCursor parent, CXClientData text)
{
    (void)parent;
    if (cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit, clang_getCursorExtent(cursor), &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        CXString spelling = clang_getTokenSpelling(unit, tokens[i]);
        bool joins = i == 0 && clang_Cursor_isMacroFunctionLike(cursor);
        buffer_format(text, "%s%s", clang_getCString(spelling), joins ? "" : " ");
        clang_disposeString(spelling);
    }
    clang_disposeTokens(unit, tokens, count);
    buffer_add_byte(text, '\n');
    return CXChildVisit_Continue;
}

/* libclang shows every definition that there has been, also one that a later -U took back. Its own
 * tests count as defined but have no definition to show, so each is made to expand to itself. */
static const char *list_built_ins(CXTranslationUnit unit, const Dialect *dialect, Arena *arena)
{
    Buffer all = {0};
    for (const char *const *test = toolchain_tests; *test; test++)
        if (dialect->language != LANGUAGE_C || !string_equal(*test, "__has_cpp_attribute"))
            buffer_format(&all, "%s %s\n", *test, *test);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_built_in, &all);
    Map is_undefined = {0};
    vector_each (flag, &dialect->macros)
        map_put(&is_undefined, hash_slice(macro_of_flag(*flag)), string_starts_with(*flag, "-U"));
    Buffer kept = {0};
    for (const char *line = buffer_string(&all); *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (map_get(&is_undefined, hash_slice((Slice){line, strcspn(line, " (\n")})) != true)
            buffer_add(&kept, line, length);
        line += length;
    }
    const char *text = arena_slice(arena, buffer_slice(&kept));
    map_release(&is_undefined);
    buffer_release(&all);
    buffer_release(&kept);
    return text;
}

/* The library goes by its size, as hashing it would take longer than a small run. */
static uint64_t identity(const char *version)
{
    Buffer program = {0};
    Error ignored; /* Then the versions alone tell builds apart. */
    file_read("/proc/self/exe", FILE_SIZE_LIMIT, &program, &ignored);
    uint64_t hash = hash_add_slice(hash_string(REFSCOPE_VERSION), buffer_slice(&program));
    buffer_release(&program);
    Dl_info library = {0};
    FileStamp stamp = {0};
    if (dladdr(dlsym(RTLD_NEXT, "clang_createIndex"), &library))
        file_stamp(library.dli_fname, &stamp);
    return hash_add_number(hash_add_string(hash, version), stamp.size);
}

static bool lacks_target(CXIndex index, const Job *job, Arena *arena)
{
    const char *target = pose_target(&job->toolchain, arena);
    Job probe = {.kind = JOB_DIALECT, .file = PROBE_FILE, .dialect.flags = {&target, 1, 0}};
    return target && !is_accepted(index, &probe);
}

/* Finds out what libclang refuses of the pose, and does without that. */
static void mend_dialect(CXIndex index, const Job *job, Arena *arena, Job *probe)
{
    Dialect *dialect = &probe->dialect;
    if (lacks_target(index, job, arena)) {
        dialect_release(dialect);
        *dialect = (Dialect){0};
        pose_dialect(job, true, arena, dialect);
    }
    Strings wanted = dialect->flags;
    Strings macros = dialect->macros;
    dialect->flags = dialect->macros = (Strings){0};
    keep_accepted_flags(index, probe, &wanted);
    vector_release(&wanted);
    dialect->macros = macros;
}

void probe_dialect(CXIndex index, const Job *job, Arena *arena, Reply *reply)
{
    Job probe = {.kind = JOB_DIALECT, .file = PROBE_FILE};
    pose_dialect(job, false, arena, &probe.dialect);
    Buffer text = {0};
    CXTranslationUnit unit = parse_verbosely(index, &probe, &text);
    if (!unit || has_errors(unit)) {
        clang_disposeTranslationUnit(unit);
        mend_dialect(index, job, arena, &probe);
        buffer_set_length(&text, 0);
        unit = parse_verbosely(index, &probe, &text);
    }
    reply->dialect = probe.dialect;
    reply->compiler = take_string(arena, clang_getClangVersion());
    reply->gains_by_warm_starts = LIBCLANG_MAJOR < 20;
    reply->identity = identity(reply->compiler);
    if (unit) {
        read_system_folders(buffer_string(&text), arena, &reply->dialect.system_folders);
        reply->dialect.built_ins = list_built_ins(unit, &reply->dialect, arena);
    } else {
        reply->status = REPLY_FAILED;
        reply->reason = "libclang cannot parse even an empty file";
    }
    clang_disposeTranslationUnit(unit);
    buffer_release(&text);
}
