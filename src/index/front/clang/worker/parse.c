#include "index/front/clang/worker/parse.h"

#include "base/path.h"
#include "index/front/clang/worker/openmp.h"
#include "index/front/clang/worker/sandbox.h"
#include "index/job/place.h"

static void add_all(Strings *arguments, const Strings *words)
{
    vector_each (word, words)
        vector_push(arguments, *word);
}

/* Past the driver, which would look for a precompiled header beside a forced one. */
static void add_for_front_end(Strings *arguments, const char *flag, const char *value)
{
    const char *words[] = {"-Xclang", flag, "-Xclang", value};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        vector_push(arguments, words[i]);
}

static const char *language_flag(const Job *job)
{
    vector_each (flag, &job->dialect.flags)
        if (string_starts_with(*flag, "-x")) /* It names a superset, such as CUDA. */
            return *flag;
    if (job->dialect.language == LANGUAGE_C)
        return job->kind == JOB_PRELUDE ? "-xc-header" : "-xc";
    return job->kind == JOB_PRELUDE ? "-xc++-header" : "-xc++";
}

static Strings command_line(Arena *memory, const Job *job, const char *extra)
{
    /* -Wno-everything also silences the warnings that clang makes errors and gcc does not. */
    static const char *const always[] = {
        "--no-default-config",
        "-resource-dir",
        CLANG_RESOURCE_DIR,
        "-w",
        "-Wno-everything",
        "-ferror-limit=0",
        "-fno-spell-checking",
        "-fbracket-depth=2048",
        /* For Windows, the bodies of templates would be put off. */
        "-fno-delayed-template-parsing",
    };
    Strings arguments = {0};
    vector_push(&arguments, path_normalize(memory, CLANG_RESOURCE_DIR "/../../../bin/clang"));
    for (size_t i = 0; i < COUNT_OF(always); i++)
        vector_push(&arguments, always[i]);
    if (job->dialect.language == LANGUAGE_CXX)
        vector_push(&arguments, "--driver-mode=g++");
    add_all(&arguments, &job->dialect.flags);
    if (!job->layers.count) /* A prelude has them already, or what its headers made of them. */
        add_all(&arguments, &job->dialect.macros);
    place_add_flags(&job->tree, memory, &arguments);
    openmp_add_flags(memory, &job->dialect, &arguments);
    add_all(&arguments, &job->macros);
    add_all(&arguments, &job->includes);
    if (job->layers.count)
        add_for_front_end(
            &arguments, "-include-pch",
            prelude_path(memory, job->prelude_folder, vector_last(&job->layers), "pch"));
    vector_each (header, &job->forced)
        add_for_front_end(&arguments, "-include", *header);
    if (extra)
        vector_push(&arguments, extra);
    if (job->kind == JOB_PRELUDE)
        vector_push(&arguments, "-fpch-instantiate-templates");
    vector_push(&arguments, language_flag(job));
    vector_push(&arguments, job->file);
    return arguments;
}

CXTranslationUnit parse_texts(CXIndex index, const Job *job, const char *extra,
                              const UnsavedFiles *texts)
{
    Arena arena = {0};
    Strings arguments = command_line(&arena, job, extra);
    unsigned options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord;
    if (job->kind == JOB_PRELUDE)
        options |= CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization;
    CXTranslationUnit unit = NULL;
    sandbox_begin_parse();
    clang_parseTranslationUnit2FullArgv(index, NULL, arguments.items, (int)arguments.count,
                                        texts->items, (unsigned)texts->count, options, &unit);
    sandbox_end_parse();
    vector_release(&arguments);
    arena_release(&arena);
    return unit;
}

CXTranslationUnit parse_job(CXIndex index, const Job *job, const char *extra)
{
    struct CXUnsavedFile empty = {job->file, "", 0};
    return parse_texts(index, job, extra,
                       &(UnsavedFiles){.items = &empty, .count = job->kind == JOB_DIALECT});
}

void parse_with_callbacks(CXIndex index, const Job *job, const char *text,
                          IndexerCallbacks *callbacks, void *data)
{
    Arena arena = {0};
    /* The other way of parsing adds this flag by itself, and a prelude must agree with it. */
    Strings arguments = command_line(&arena, job, "-fallow-editor-placeholders");
    struct CXUnsavedFile file = {job->file, text, strlen(text)};
    CXTranslationUnit unit = NULL; /* Unless it is asked for, the cursors lead to none. */
    CXIndexAction action = clang_IndexAction_create(index);
    sandbox_begin_parse();
    /* Without the option, the compiler would not instantiate functions at the end. */
    clang_indexSourceFileFullArgv(action, data, callbacks, sizeof *callbacks,
                                  CXIndexOpt_IndexImplicitTemplateInstantiations, NULL,
                                  arguments.items, (int)arguments.count, &file, 1, &unit,
                                  CXTranslationUnit_DetailedPreprocessingRecord);
    sandbox_end_parse();
    clang_disposeTranslationUnit(unit);
    clang_IndexAction_dispose(action);
    vector_release(&arguments);
    arena_release(&arena);
}
