/* Links to the site that hosts a repository, such as GitHub. */
#ifndef REFSCOPE_TEXT_FORGE_H
#define REFSCOPE_TEXT_FORGE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    const char *name; /* such as "GitLab"; NULL for a site of no known kind */
    const char *url;  /* of the project: http or https, with nothing that needs escaping */
    const struct ForgeKind *kind;
} Forge;

/* `remote` is a URL as git takes it, or that of a Forge. Its user and password are dropped. */
Forge forge_of_remote(Arena *arena, const char *remote);

const char *forge_commit_url(Arena *arena, Forge forge, const char *commit);
/* `path` is percent-encoded, and starts at the repository's top. `line` is 0 for none. */
const char *forge_file_url(Arena *arena, Forge forge, const char *commit, const char *path,
                           uint32_t line);

#endif
