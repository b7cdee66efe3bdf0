#include "index/toolchain/trust.h"

#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "index/compdb/compiler.h"

#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* the kernel's own limit */

static bool lies_in_foreign_folder(const Trust *trust, const char *path)
{
    vector_each (folder, &trust->foreign)
        if (path_under(*folder, path))
            return true;
    return false;
}

/* The path's own name stays, since a compiler behaves by it: clang++ is a link to clang. */
static const char *with_real_folder(Arena *arena, const char *path)
{
    return path_join(arena, path_resolve(arena, path_folder(arena, path)), path_name(path));
}

bool trust_is_foreign(const Trust *trust, const char *path)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        const char *real = with_real_folder(trust->arena, path);
        if (lies_in_foreign_folder(trust, path_normalize(trust->arena, path)) ||
            lies_in_foreign_folder(trust, real))
            return true;
        char target[PATH_MAX] = "";
        if (readlink(real, target, sizeof target - 1) <= 0)
            return lies_in_foreign_folder(trust, path_resolve(trust->arena, real));
        path = path_join(trust->arena, path_folder(trust->arena, real),
                         arena_string(trust->arena, target));
    }
    return true;
}

Trust trust_start(Arena *arena, const Tree *tree, const Strings *globs)
{
    Trust trust = {.arena = arena};
    vector_push(&trust.foreign, tree->root);
    const char *checkout = git_top_level(arena, tree->root);
    if (checkout)
        vector_push(&trust.foreign, checkout);
    vector_each (build, &tree->builds)
        vector_push(&trust.foreign, build->path);
    const char *folders = getenv("PATH");
    for (char *rest = arena_string(arena, folders ? folders : "/usr/bin:/bin"); rest;) {
        const char *folder = strsep(&rest, ":");
        if (path_is_absolute(folder) && !trust_is_foreign(&trust, folder))
            vector_push(&trust.search, path_resolve(arena, folder));
    }
    vector_each (glob, globs)
        vector_push(&trust.globs,
                    strchr(*glob, '/') && **glob != '*' ? path_resolve(arena, *glob) : *glob);
    return trust;
}

void trust_release(Trust *trust)
{
    vector_release(&trust->foreign);
    vector_release(&trust->search);
    vector_release(&trust->globs);
}

static bool is_program(const char *path)
{
    return file_is_regular(path) && access(path, X_OK) == 0;
}

/* Such as /usr/lib/ccache/gcc, which stands for the next gcc in PATH. */
static bool is_link_to_launcher(Arena *arena, const char *path)
{
    static const char *const launchers[] = {"buildcache", "ccache", "distcc", "icecc", "sccache"};
    return STRING_IS_ONE_OF(path_name(path_resolve(arena, path)), launchers);
}

static const char *find(const Trust *trust, const char *compiler)
{
    if (path_is_absolute(compiler) && !is_link_to_launcher(trust->arena, compiler))
        return is_program(compiler) ? compiler : NULL;
    vector_each (folder, &trust->search) {
        const char *path = path_join(trust->arena, *folder, path_name(compiler));
        if (is_program(path) && !is_link_to_launcher(trust->arena, path))
            return path;
    }
    return NULL;
}

/* A folder of PATH has it, perhaps through a link, as /usr/bin has /usr/lib/llvm-19/bin/clang. */
static bool is_installed(const Trust *trust, const char *path)
{
    const char *real = path_resolve(trust->arena, path);
    const char *const names[] = {path_name(path), path_name(real)};
    vector_each (folder, &trust->search)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (string_equal(
                    real, path_resolve(trust->arena, path_join(trust->arena, *folder, names[i]))))
                return true;
    return false;
}

static bool is_named(const Trust *trust, const char *path)
{
    const char *const spellings[] = {path, path_resolve(trust->arena, path), path_name(path)};
    vector_each (glob, &trust->globs)
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            if (fnmatch(*glob, spellings[i], FNM_LEADING_DIR) == 0)
                return true;
    return false;
}

Verdict trust_judge(const Trust *trust, const char *compiler, const char **program)
{
    const char *found = find(trust, compiler);
    *program = found ? with_real_folder(trust->arena, found) : compiler;
    if (!found)
        return VERDICT_MISSING;
    if (trust_is_foreign(trust, found))
        return VERDICT_FOREIGN;
    /* PATH also holds rm and python, which a database must not be able to start. */
    return is_named(trust, *program) ||
                   (compiler_has_known_name(*program) && is_installed(trust, *program))
               ? VERDICT_TRUSTED
               : VERDICT_UNKNOWN;
}
