/* Which index a command works on. */
#include "cli/command.h"

#include "base/file.h"
#include "base/path.h"

const char *named_index_folder(const Invocation *invocation)
{
    const char *folder = arguments_text(&invocation->arguments, OPTION_INDEX);
    if (!folder)
        folder = getenv("REFSCOPE_INDEX");
    return folder && *folder ? folder : NULL;
}

const char *find_index_folder(Invocation *invocation, Error *error)
{
    const char *named = named_index_folder(invocation);
    if (named)
        return named;
    Arena *arena = &invocation->arena;
    for (const char *folder = invocation->working_folder;; folder = path_folder(arena, folder)) {
        const char *candidate = path_join(arena, folder, ".refscope");
        if (file_exists(path_join(arena, candidate, "index.db")))
            return candidate;
        if (string_equal(folder, "/"))
            break;
    }
    error_format(error, "no index in or above %s; run `refscope index`, or name one with --index",
                 invocation->working_folder);
    return NULL;
}
