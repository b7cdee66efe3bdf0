#include "base/audience.h"

#include "base/path.h"

#include <sys/stat.h>
#include <unistd.h>

static const Audience owner = {AUDIENCE_OWNER, 0};

Audience audience_of_both(Audience one, Audience other)
{
    if (one.kind != other.kind)
        return one.kind > other.kind ? one : other;
    return one.group == other.group ? one : owner;
}

bool audience_includes(Audience whole, Audience part)
{
    Audience both = audience_of_both(whole, part);
    return both.kind == part.kind && both.group == part.group;
}

Audience audience_of_status(const struct stat *status)
{
    bool is_folder = S_ISDIR(status->st_mode);
    if (!(status->st_mode & (is_folder ? S_IXGRP : S_IRGRP)))
        return owner;
    if (!(status->st_mode & (is_folder ? S_IXOTH : S_IROTH)))
        return (Audience){AUDIENCE_GROUP, status->st_gid};
    return (Audience){AUDIENCE_EVERYONE, 0};
}

static Audience audience_of_entry(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? audience_of_status(&status) : owner;
}

Audience audience_of_path(const char *path, const char *from)
{
    Arena arena = {0};
    Audience audience = {0};
    for (; !path_under(path, from); path = path_folder(&arena, path))
        audience = audience_of_both(audience, audience_of_entry(path));
    arena_release(&arena);
    return audience;
}

static gid_t group_of_new_files(const char *folder)
{
    Arena arena = {0};
    struct stat status;
    while (stat(folder, &status) != 0)
        folder = path_folder(&arena, folder);
    arena_release(&arena);
    return status.st_mode & S_ISGID ? status.st_gid : getegid();
}

mode_t audience_denied_bits(Audience audience, const char *folder)
{
    if (audience.kind == AUDIENCE_EVERYONE)
        return 0;
    if (audience.kind == AUDIENCE_GROUP && audience.group == group_of_new_files(folder))
        return S_IRWXO;
    return S_IRWXG | S_IRWXO;
}

void audience_deny(mode_t bits)
{
    umask(umask(S_IRWXG | S_IRWXO) | bits);
}
