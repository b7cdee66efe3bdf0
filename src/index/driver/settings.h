/* How an index was made: the root, the paths and the options that a later run repeats. They are
 * kept in a file of their own in the index folder, so that losing the cache or index.db never
 * undoes an --exclude.
 *
 * That file may have come with a stranger's checkout, and ask for a program to be run or a private
 * folder to be indexed. So the file holds its own identity (see file_identity), which a copy does
 * not share, and it is the user's *own* only while that fits. From any other file, only settings
 * are taken that start no program and lead nowhere outside the tree. */
#ifndef REFSCOPE_INDEX_DRIVER_SETTINGS_H
#define REFSCOPE_INDEX_DRIVER_SETTINGS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "index/front/host/setting_kind.h"

#define SETTINGS_FILE_NAME "refscope-settings.json"
/* Every such file has this key. Its value is the number of the format. */
#define SETTINGS_MARK "refscope_settings"
/* The one setting that is no option: the PATHs of the command line. */
#define SETTING_PATHS "paths"
/* These are stored as canonical globs (see index/compdb/exclude.h), and not as they were typed. */
#define SETTING_EXCLUDE "exclude"
#define SETTING_ROOT "root"
#define SETTING_TRUST_COMPILER "trust-compiler"
#define SETTING_MAP "map"

enum { SETTINGS_SIZE_LIMIT = 4 << 20 };

/* Goes through the driver's settings and those of the front ends, and gives NULL after the last. */
const SettingKind *setting_kind_at(size_t nth);

typedef struct {
    const SettingKind *kind;
    const char *value;
} Setting;
typedef VECTOR(Setting) SettingList;

/* All zeroes is none. The strings are borrowed, and paths that came from a file are absolute. */
typedef struct {
    SettingList list;
    SettingList ignored; /* what a file that is not the user's own also asked for */
    const char *root;    /* NULL if unknown, or if such a file named one that it may not */
    bool exists, is_own;
    bool had_database; /* the flags came from databases, and were not guessed */
} Settings;

void settings_release(Settings *settings);

/* Adds a value to a list that lacks it, or sets that of another setting. */
void settings_add(Settings *settings, Setting setting);
/* Adds the settings of `from` that have all the `traits`, except for the paths and the root. A
 * value that `settings` has already overrides, but lists are joined. */
void settings_inherit(Settings *settings, const Settings *from, unsigned traits);
bool settings_have(const Settings *settings, Setting setting);
/* Counts from 0, and gives NULL after the last value. */
const char *settings_value(const Settings *settings, const char *name, size_t nth);
/* The arena owns the result, which must be neither grown nor released. */
Strings settings_values(const Settings *settings, const char *name, Arena *arena);
const SettingKind *setting_kind(const char *name);
/* As it would be typed in the working folder, such as `--exclude '*.key'`. */
const char *setting_spelling(Setting setting, Arena *arena);
/* Tells the user which of the last run's settings this one lacks. */
void settings_say_what_is_dropped(const Settings *last, const Settings *now);

/* The folder out of which no untrusted setting in the index folder `folder` may lead. For a
 * .refscope it is the folder around it. For a folder of another name it is the checkout around it,
 * else the checkout or the folder that the user stands in. */
const char *settings_bound(Arena *arena, const char *folder);

/* Reads those of an index folder, which may have none. Release them either way. `bound` is NULL
 * for settings_bound. */
bool settings_read(Settings *settings, Arena *arena, const char *folder, const char *bound,
                   Error *error);
/* Replaces the file atomically, unless it says the same already. The caller holds the folder's
 * lock. Without `is_own`, the file will count as a stranger's. */
bool settings_write(const Settings *settings, const char *folder, Error *error);

/* The same as text, for a shard to carry. It is believed only as far as the shard is. */
const char *settings_to_text(const Settings *settings, Arena *arena);
bool settings_from_text(Settings *settings, Arena *arena, const char *text, Error *error);

#endif
