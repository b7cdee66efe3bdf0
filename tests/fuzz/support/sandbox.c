/* The fixture's life, and the files that a target sees. The linker sends the calls of
 * base/file.h and path_resolve here, so that no path in an input leads to the real disk. */
#include "support/fuzz.h"

#include "base/file.h"
#include "base/path.h"
#include "support/test.h"

typedef struct {
    const char *path;
    Slice text;
} MadeFile;

/* Neither libFuzzer nor the linker's wrappers pass a context. */
static struct {
    void *scratch, *fixture;
    Arena arena; /* for one run */
    VECTOR(MadeFile) files;
} sandbox;

void fuzz_begin(void)
{
    void *scratch = NULL;
    scratch_set_up(&scratch);
    sandbox.scratch = scratch;
    if (fuzz_target.set_up)
        sandbox.fixture = fuzz_target.set_up(((Scratch *)scratch)->folder);
}

void fuzz_run(Slice input)
{
    fuzz_target.run(sandbox.fixture, input);
    vector_release(&sandbox.files);
    arena_release(&sandbox.arena);
}

void fuzz_end(void)
{
    if (fuzz_target.tear_down)
        fuzz_target.tear_down(sandbox.fixture);
    scratch_tear_down(&sandbox.scratch);
    arena_release(&sandbox.arena);
}

Slice fuzz_take_until(Slice *rest, char separator)
{
    const char *end = rest->length ? memchr(rest->data, separator, rest->length) : NULL;
    Slice taken = slice_range(*rest, 0, end ? (size_t)(end - rest->data) : rest->length);
    *rest = slice_range(*rest, taken.length + 1, rest->length);
    return taken;
}

void fuzz_lay_out(Slice input, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count && (i == 0 || input.length); i++) {
        MadeFile file = {path_join(&sandbox.arena, FUZZ_ROOT, names[i]),
                         i + 1 < count ? fuzz_take_until(&input, '\f') : input};
        vector_push(&sandbox.files, file);
    }
}

static const MadeFile *made_file(const char *path)
{
    path = path_normalize(&sandbox.arena, path);
    vector_each (file, &sandbox.files)
        if (string_equal(file->path, path))
            return file;
    return NULL;
}

static bool is_made_folder(const char *path)
{
    path = path_normalize(&sandbox.arena, path);
    vector_each (file, &sandbox.files)
        if (!string_equal(file->path, path) && path_under(path, file->path))
            return true;
    return false;
}

/* The fixture's folder, and those above it. Before there is one, everything. */
static bool is_real(const char *path)
{
    const Scratch *scratch = sandbox.scratch;
    if (!scratch)
        return true;
    path = path_normalize(&sandbox.arena, path);
    return path_is_absolute(path) &&
           (path_under(scratch->folder, path) || path_under(path, scratch->folder));
}

#define WRAPPED(name)                                                                              \
    __typeof__(name) real_##name __asm__("__real_" #name), fake_##name __asm__("__wrap_" #name)

WRAPPED(file_stamp);
WRAPPED(file_exists);
WRAPPED(file_is_regular);
WRAPPED(file_is_folder);
WRAPPED(file_read);
WRAPPED(path_resolve);

bool fake_file_stamp(const char *path, FileStamp *stamp)
{
    const MadeFile *file = made_file(path);
    if (file)
        *stamp = (FileStamp){.size = file->text.length};
    return file || (is_real(path) && real_file_stamp(path, stamp));
}

bool fake_file_exists(const char *path)
{
    return made_file(path) || is_made_folder(path) || (is_real(path) && real_file_exists(path));
}

bool fake_file_is_regular(const char *path)
{
    return made_file(path) || (is_real(path) && real_file_is_regular(path));
}

bool fake_file_is_folder(const char *path)
{
    return is_made_folder(path) || (is_real(path) && real_file_is_folder(path));
}

bool fake_file_read(const char *path, size_t limit, Buffer *content, Error *error)
{
    if (is_real(path))
        return real_file_read(path, limit, content, error);
    const MadeFile *file = made_file(path);
    buffer_set_length(content, 0);
    if (!file || file->text.length > limit)
        return error_set(error, "cannot read %s", path);
    buffer_add_slice(content, file->text);
    return true;
}

const char *fake_path_resolve(Arena *arena, const char *path)
{
    return is_real(path) ? real_path_resolve(arena, path)
                         : path_normalize(arena, path_join(arena, FUZZ_ROOT, path));
}
