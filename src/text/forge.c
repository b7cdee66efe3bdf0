#include "text/forge.h"

#include "base/memory.h"

#include <fnmatch.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

/* A file's URL is the project's, `before_commit`, the commit, `before_path` and the path. */
typedef struct ForgeKind {
    const char *host, *name;
    const char *commit, *before_commit, *before_path, *line;
    bool is_cgit; /* which keeps the ".git", and wants the commit after the path */
} ForgeKind;

#define GITHUB "GitHub", "/commit/", "/blob/", "/", "#L", false
#define GITLAB "GitLab", "/-/commit/", "/-/blob/", "/", "#L", false
#define GITEA "/commit/", "/src/commit/", "/", "#L", false

static const ForgeKind kinds[] = {
    {"github.*", GITHUB},
    {"gitlab.*", GITLAB},
    {"salsa.debian.org", GITLAB},
    {"invent.kde.org", GITLAB},
    {"codeberg.org", "Codeberg", GITEA},
    {"gitea.*", "Gitea", GITEA},
    {"forgejo.*", "Forgejo", GITEA},
    {"bitbucket.org", "Bitbucket", "/commits/", "/src/", "/", "#lines-", false},
    {"git.sr.ht", "SourceHut", "/commit/", "/tree/", "/item/", "#L", false},
    {"*.googlesource.com", "Gitiles", "/+/", "/+/", "/", "#", false},
    {"git.kernel.org", "cgit", "/commit/?id=", "?id=", "/tree/", "#n", true},
};

static bool has_only(const char *text, const char *bytes)
{
    return !text[strspn(text, bytes)];
}

static Slice project_of(const char *path, const ForgeKind *kind)
{
    Slice project = slice_of(path);
    while (slice_ends_with(project, "/") || (!kind->is_cgit && slice_ends_with(project, ".git")))
        project.length -= slice_ends_with(project, "/") ? 1 : strlen(".git");
    return project;
}

/* A remote is SCHEME://[USER[:PASSWORD]@]HOST[:PORT]/PATH, or [USER@]HOST:PATH. */
Forge forge_of_remote(Arena *arena, const char *remote)
{
    const char *scheme_end = strstr(remote, "://");
    char *host = arena_string(arena, scheme_end ? scheme_end + strlen("://") : remote);
    if (strchr(host, '@')) /* A password may hold any sign, even a slash. */
        host = strrchr(host, '@') + 1;
    host[strcspn(host, "?#")] = '\0';
    char *path = strchr(host, scheme_end ? '/' : ':');
    if (!path)
        return (Forge){0};
    *path++ = '\0';
    path += strspn(path, "/");
    char *port = host + strcspn(host, ":");
    bool has_web_port = *port && string_starts_with(remote, "http");
    if (*port)
        *port++ = '\0';
    if (!has_only(host, LETTERS DIGITS ".-") || !has_only(port, DIGITS) ||
        !has_only(path, LETTERS DIGITS "._~+-/"))
        return (Forge){0};

    for (const ForgeKind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        Slice project = project_of(path, kind);
        /* A name such as github.com-work is an alias of ssh's, which no browser can find. */
        bool is_alias = strrchr(host, '.') && strchr(strrchr(host, '.'), '-');
        if (project.length && !is_alias && fnmatch(kind->host, host, FNM_CASEFOLD) == 0)
            return (Forge){kind->name,
                           arena_format(arena, "%s://%s%s%s/%.*s",
                                        string_starts_with(remote, "http://") ? "http" : "https",
                                        host, has_web_port ? ":" : "", has_web_port ? port : "",
                                        SLICE_ARGUMENTS(project)),
                           kind};
    }
    return (Forge){0};
}

const char *forge_commit_url(Arena *arena, Forge forge, const char *commit)
{
    return arena_format(arena, "%s%s%s", forge.url, forge.kind->commit, commit);
}

const char *forge_file_url(Arena *arena, Forge forge, const char *commit, const char *path,
                           uint32_t line)
{
    const ForgeKind *kind = forge.kind;
    const char *of_commit = arena_format(arena, "%s%s", kind->before_commit, commit);
    const char *of_path = arena_format(arena, "%s%s", kind->before_path, path);
    return arena_format(arena, "%s%s%s%s", forge.url, kind->is_cgit ? of_path : of_commit,
                        kind->is_cgit ? of_commit : of_path,
                        line ? arena_format(arena, "%s%u", kind->line, line) : "");
}
