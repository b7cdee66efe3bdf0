#include "index/front/names/ctags.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "text/words.h"

#include <fnmatch.h>
#include <sys/mman.h>
#include <unistd.h>

/* A checkout or a home folder may hold a .ctags.d, whose options could write any file. */
#define NO_OPTION_FILES "--options=NONE"

/* Those that define names for code to use. Ctags also knows prose, data and settings. */
static const char code_languages[] =
    "Ada Awk C# CMake Clojure Cobol D Eiffel Elixir Elm EmacsLisp Erlang Fortran GDScript Go "
    "Haskell Haxe Java JavaScript Julia Kotlin Lisp Lua M4 Meson OCaml ObjectiveC PHP Pascal Perl "
    "PowerShell Protobuf Python R Raku Ruby Rust SML SQL Scheme Sh SystemTap SystemVerilog Tcl "
    "Thrift TypeScript VHDL Verilog Vim Zsh";

/* Cuts `*rest` at its first `separator`, and gives what came before. */
static Slice take_until(Slice *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->data, separator, rest->length) : NULL;
    Slice taken = slice_range(*rest, 0, found ? (size_t)(found - rest->data) : rest->length);
    *rest = slice_range(*rest, taken.length + 1, rest->length);
    return taken;
}

static uint32_t number_at_start(Slice text)
{
    uint32_t number = 0;
    for (size_t i = 0; i < MIN(text.length, 9) && text.data[i] >= '0' && text.data[i] <= '9'; i++)
        number = (number * 10) + (uint32_t)(text.data[i] - '0');
    return number;
}

static bool run(const Ctags *ctags, const char *const *arguments, ProcessResult *result,
                Error *error)
{
    static const char *const changes[] = {"CTAGS", "ETAGS", "LC_ALL=C", NULL};
    Program program = {.arguments = arguments, .changes = changes, .folder = ctags->folder};
    if (!process_run(&program, (Watch){.timeout_seconds = ctags->seconds}, result, error))
        return false;
    if (result->was_late)
        return error_set(error, "%s took longer than --timeout allows", arguments[0]);
    Slice said = {0};
    for (Slice rest = buffer_slice(&result->errors); rest.length;)
        said = take_until(&rest, '\n');
    return !result->status ||
           error_set(error, "%s ended with status %d%s%.*s", arguments[0], result->status,
                     said.length ? ": " : "", SLICE_ARGUMENTS(said));
}

/* ---- Finding it ---- */

/* Each line is a language, and then its patterns. */
static void read_mappings(Ctags *ctags, Slice listing, Arena *arena)
{
    while (listing.length) {
        Slice line = take_until(&listing, '\n');
        Slice language = take_until(&line, ' ');
        while (line.length && list_has(code_languages, language)) {
            Slice pattern = take_until(&line, ' ');
            if (pattern.length)
                vector_push(&ctags->mappings, (CtagsMapping){arena_slice(arena, language),
                                                             arena_slice(arena, pattern)});
        }
    }
}

/* Exuberant Ctags and that of Emacs go by the same name. */
static bool try_program(Ctags *ctags, const char *path, Arena *arena, Error *error)
{
    ProcessResult version = {0};
    ProcessResult maps = {0};
    bool works =
        (run(ctags, (const char *[]){path, NO_OPTION_FILES, "--version", NULL}, &version, error) &&
         slice_starts_with(buffer_slice(&version.output), "Universal Ctags")) ||
        error_set(error, "%s is not Universal Ctags", path);
    works = works &&
            run(ctags, (const char *[]){path, NO_OPTION_FILES, "--list-maps", NULL}, &maps, error);
    if (works) {
        ctags->path = path;
        ctags->hash = hash_slice(buffer_slice(&version.output));
        read_mappings(ctags, buffer_slice(&maps.output), arena);
    }
    process_result_release(&version);
    process_result_release(&maps);
    return works;
}

bool ctags_find(Ctags *ctags, unsigned seconds, Arena *arena, Error *error)
{
    static const char *const names[] = {"ctags-universal", "universal-ctags", "uctags", "ctags"};
    *ctags = (Ctags){.folder = path_resolve(arena, "/proc/self/fd"), .seconds = seconds};
    error_format(error, "it is not installed");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = process_find(arena, names[i]);
        if (path && try_program(ctags, path, arena, error))
            return true;
    }
    return false;
}

void ctags_release(Ctags *ctags)
{
    vector_release(&ctags->mappings);
}

const char *ctags_language(const Ctags *ctags, const char *path, Slice text)
{
    static const CtagsMapping interpreters[] = {
        {"Python", "python"}, {"Perl", "perl"}, {"Ruby", "ruby"}, {"Awk", "awk"}, {"Sh", "sh"}};
    vector_each (mapping, &ctags->mappings)
        if (fnmatch(mapping->pattern, path_name(path), 0) == 0)
            return mapping->language;
    Slice line = take_until(&text, '\n');
    for (size_t i = 0; slice_starts_with(line, "#!") && i < COUNT_OF(interpreters); i++)
        if (memmem(line.data, line.length, interpreters[i].pattern,
                   strlen(interpreters[i].pattern)))
            return interpreters[i].language;
    return NULL;
}

/* ---- Running it ---- */

/* A line starts with a tag's name, and then that of its file. They come in the files' order. */
static void deal_output(Slice output, CtagsInput *const *inputs, const int *descriptors,
                        size_t count)
{
    for (size_t at = 0; output.length;) {
        Slice line = take_until(&output, '\n');
        Slice rest = line;
        take_until(&rest, '\t');
        size_t found = at;
        while (found < count && (uint32_t)descriptors[found] != number_at_start(rest))
            found++;
        if (found < count) {
            at = found;
            buffer_add_slice(&inputs[at]->output, line);
            buffer_add_byte(&inputs[at]->output, '\n');
        }
    }
}

bool ctags_run(const Ctags *ctags, CtagsInput *const *inputs, size_t count, Error *error)
{
    static const char *const options[] = {
        NO_OPTION_FILES, "--sort=no",       "--excmd=number",     "--fields=KsZe",
        "--kinds-C=+px", "--kinds-C++=+px", "--extras=-{pseudo}", "-f"};
    Arena arena = {0};
    Strings arguments = {0};
    vector_push(&arguments, ctags->path);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        vector_push(&arguments, options[i]);
    /* For standard output, ctags would make a temporary file outside the index folder. */
    int tags = memfd_create("tags", MFD_CLOEXEC);
    vector_push(&arguments, arena_format(&arena, "%d", tags));
    int descriptors[CTAGS_MOST_INPUTS];
    size_t opened = 0;
    bool is_well = tags >= 0 || error_set_system(error, "cannot make room for the output of ctags");
    for (; is_well && opened < count; opened++) {
        int copy = descriptors[opened] = memfd_create("text", MFD_CLOEXEC);
        is_well = (copy >= 0 && file_write_all(copy, buffer_slice(&inputs[opened]->text))) ||
                  error_set_system(error, "cannot copy it for ctags");
        vector_push(&arguments,
                    arena_format(&arena, "--language-force=%s", inputs[opened]->language));
        vector_push(&arguments, arena_format(&arena, "%d", copy));
    }
    vector_push(&arguments, NULL);
    ProcessResult result = {0};
    is_well = is_well && run(ctags, arguments.items, &result, error);
    /* To ctags that is only worth a warning, but the tags would be lost for as long as the cache.
     */
    if (is_well && strstr(buffer_string(&result.errors), "cannot open"))
        is_well = error_set(error, "%s cannot read the files in %s", ctags->path, ctags->folder);
    is_well = is_well && file_read(arena_format(&arena, "%s/%d", ctags->folder, tags),
                                   FILE_SIZE_LIMIT, &result.output, error);
    if (is_well)
        deal_output(buffer_slice(&result.output), inputs, descriptors, count);
    if (tags >= 0)
        close(tags);
    while (opened--)
        if (descriptors[opened] >= 0)
            close(descriptors[opened]);
    process_result_release(&result);
    vector_release(&arguments);
    arena_release(&arena);
    return is_well;
}

bool ctags_next_tag(Slice *output, CtagsTag *tag)
{
    if (!output->length)
        return false;
    Slice line = take_until(output, '\n');
    *tag = (CtagsTag){.name = take_until(&line, '\t')};
    take_until(&line, '\t');
    tag->line = number_at_start(take_until(&line, '\t'));
    tag->kind = take_until(&line, '\t');
    while (line.length) {
        Slice value = take_until(&line, '\t');
        Slice field = take_until(&value, ':');
        if (slice_is(field, "end")) {
            tag->end_line = number_at_start(value);
        } else if (slice_is(field, "scope")) {
            tag->scope_kind = take_until(&value, ':');
            tag->scope = value;
        }
    }
    return true;
}
