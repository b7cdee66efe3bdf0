/* An *audience* is the set of users who may read a file, as its mode and the modes of the folders
 * above it say: everyone, one group, or the owner alone. It keeps what refscope writes from being
 * more readable than the sources. */
#ifndef REFSCOPE_BASE_AUDIENCE_H
#define REFSCOPE_BASE_AUDIENCE_H

#include <stdbool.h>
#include <sys/stat.h>

/* From the widest to the narrowest, so that all zeroes is everyone. */
typedef enum { AUDIENCE_EVERYONE, AUDIENCE_GROUP, AUDIENCE_OWNER } AudienceKind;

typedef struct {
    AudienceKind kind;
    gid_t group; /* 0 unless the kind is AUDIENCE_GROUP */
} Audience;

/* Those who are in both. Two different groups leave only the owner. */
Audience audience_of_both(Audience one, Audience other);
/* Whether all of `part` are in `whole`. */
bool audience_includes(Audience whole, Audience part);

/* Who may read a file, or enter a folder, by its own mode alone. */
Audience audience_of_status(const struct stat *status);
/* Who may read the file at `path`, or enter the folder there, among those who can reach the folder
 * `from`. Folders that lead to both therefore do not count: seen from ~/a, a home folder of mode
 * 700 does not narrow ~/b. Both paths are absolute, with links resolved. Where nothing can be
 * told, it is the owner. */
Audience audience_of_path(const char *path, const char *from);

/* The permission bits that a new file in `folder` must lack, so that only `audience` may use it.
 * The folder need not exist yet. */
mode_t audience_denied_bits(Audience audience, const char *folder);
/* Adds bits to the umask, so that no file that this process makes from now on has them. */
void audience_deny(mode_t bits);

#endif
