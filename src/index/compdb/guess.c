/* A file gets the flags of the nearest compile_flags.txt above it, as in clangd. Then come the
 * folders named like include folders, and the top of the tree. Without a compile_flags.txt, every
 * folder that has headers is searched too: for `#include <...>` only after the system's folders, so
 * that a project's time.h cannot hide the system's. */
#include "index/compdb/guess.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/command.h"
#include "index/compdb/compiler.h"
#include "index/compdb/files.h"
#include "index/compdb/flags_file.h"

static const char *const include_names[] = {"include", "includes", "inc", "Include", "Inc"};

typedef struct {
    Arena arena;
    const char *top;
    Strings sources, headers;                /* absolute */
    Strings include_folders, header_folders; /* absolute */
    bool has_cxx_header, has_config_header;

    /* The flags of the folder last asked for, which the next file is likely to share. */
    const char *folder, *flags_folder;
    Strings flags;
    const char *flags_file; /* in `flags_folder`, or NULL */
} Guess;

bool guess_is_probe(const char *index_path)
{
    const char *probes[] = {"**/CMakeFiles", "**/meson-private"};
    /* Every file of the tree is asked about, and matching globs is slow. */
    return (strstr(index_path, "CMakeFiles") || strstr(index_path, "meson-private")) &&
           files_excluded(&(Strings){probes, COUNT_OF(probes), COUNT_OF(probes)}, index_path);
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

static int compare_by_depth(const void *left, const void *right)
{
    size_t left_depth = depth_of(*(const char *const *)left);
    size_t right_depth = depth_of(*(const char *const *)right);
    return left_depth != right_depth ? COMPARE(left_depth, right_depth)
                                     : compare_strings(left, right);
}

static void keep_shallowest(Strings *folders)
{
    vector_sort_unique(folders, compare_by_depth);
    folders->count = MIN(folders->count, GUESS_FOLDER_LIMIT);
}

static void add_header(Guess *guess, const char *header)
{
    const char *folder = path_folder(&guess->arena, header);
    vector_push(&guess->headers, header);
    vector_push(&guess->header_folders, folder);
    guess->has_config_header |= string_equal(path_name(header), "config.h");
    for (; !string_equal(folder, guess->top); folder = path_folder(&guess->arena, folder))
        if (STRING_IS_ONE_OF(path_name(folder), include_names))
            vector_push(&guess->include_folders, folder);
}

static bool survey(Guess *guess, Git git, Error *error)
{
    FilesRequest request = {.root = git, .excludes = &(Strings){0}, .takes_doubtful = true};
    Strings files = {0};
    bool done = files_list(&request, &guess->arena, &files, error);
    vector_each (file, &files) {
        FileKind kind = guess_is_probe(*file) ? FILE_KIND_OTHER : file_kind(*file);
        if (kind == FILE_KIND_C || kind == FILE_KIND_CXX)
            vector_push(&guess->sources, path_join(&guess->arena, guess->top, *file));
        else if (file_kind_is_header(kind))
            add_header(guess, path_join(&guess->arena, guess->top, *file));
        guess->has_cxx_header |= kind == FILE_KIND_CXX_HEADER;
    }
    vector_release(&files);
    keep_shallowest(&guess->include_folders);
    keep_shallowest(&guess->header_folders);
    vector_push(&guess->include_folders, guess->top);
    return done;
}

static bool read_flags_file(Guess *guess, const char *path, Error *error)
{
    Buffer text = {0};
    bool done = command_read_flags(path, &text, error);
    if (done)
        flags_file_split(&guess->arena, buffer_slice(&text), guess->flags_folder, &guess->flags);
    buffer_release(&text);
    return done;
}

static void add_folders(Guess *guess, const char *flag, const Strings *folders)
{
    vector_each (folder, folders) {
        vector_push(&guess->flags, flag);
        vector_push(&guess->flags, *folder);
    }
}

static void add_guessed_flags(Guess *guess)
{
    add_folders(guess, "-iquote", &guess->include_folders);
    add_folders(guess, "-iquote", &guess->header_folders);
    /* The compiler would drop the -I of a folder that is also named here. */
    vector_each (folder, &guess->header_folders) {
        if (!strings_have(&guess->include_folders, *folder)) {
            vector_push(&guess->flags, "-idirafter");
            vector_push(&guess->flags, *folder);
        }
    }
    if (guess->has_config_header) /* Autoconf's projects read it only under this macro. */
        vector_push(&guess->flags, "-DHAVE_CONFIG_H");
}

static bool choose_flags(Guess *guess, const char *folder, Error *error)
{
    guess->folder = folder;
    guess->flags.count = 0;
    const char *file = NULL;
    while (!file_is_regular(file = path_join(&guess->arena, folder, "compile_flags.txt")) &&
           !string_equal(folder, guess->top))
        folder = path_folder(&guess->arena, folder);
    guess->flags_folder = folder;
    guess->flags_file = file_is_regular(file) ? file : NULL;
    if (!guess->flags_file)
        add_guessed_flags(guess);
    else if (!read_flags_file(guess, file, error))
        return false;
    add_folders(guess, "-I", &guess->include_folders);
    return true;
}

static bool visit_file(Guess *guess, const char *file, EntryVisitor visit, void *context,
                       Error *error)
{
    const char *folder = path_folder(&guess->arena, file);
    if (!string_equal(folder, guess->folder) && !choose_flags(guess, folder, error))
        return false;
    FileKind kind = file_kind(file);
    DatabaseEntry entry = {
        .directory = guess->flags_folder, .file = file, .flags_file = guess->flags_file};
    vector_push(&entry.words, "cc");
    if (kind == FILE_KIND_CXX || (kind != FILE_KIND_C && guess->has_cxx_header))
        vector_push(&entry.words, GUESS_CXX_STANDARD);
    vector_each (flag, &guess->flags)
        vector_push(&entry.words, *flag);
    bool done = visit(context, &entry, error);
    vector_release(&entry.words);
    return done;
}

bool guess_entries(Git git, EntryVisitor visit, void *context, Error *error)
{
    Guess guess = {.top = git.folder, .folder = ""};
    bool done = survey(&guess, git, error);
    const Strings *files = guess.sources.count ? &guess.sources : &guess.headers;
    if (done && !files->count)
        done = error_set(error,
                         "%s has no " DATABASE_NAME " and no C or C++ file; name a project's "
                         "folder or its database, which comes from " DATABASE_ADVICE,
                         git.folder);
    vector_each (file, files)
        done = done && visit_file(&guess, *file, visit, context, error);
    vector_release(&guess.sources);
    vector_release(&guess.headers);
    vector_release(&guess.include_folders);
    vector_release(&guess.header_folders);
    vector_release(&guess.flags);
    arena_release(&guess.arena);
    return done;
}
