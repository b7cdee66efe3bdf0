/* The table of settings, and lists of their values. settings_file.c reads and writes them. */
#include "index/driver/settings.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/compdb.h"
#include "index/front/front_ends.h"
#include "text/terminal.h"

/* To remember another option, add its row. -j, --profile, --shard and --output have none, since
 * they are about one run and not about the index. */
static const SettingKind kinds_of_tree[] = {
    {SETTING_PATHS, SETTING_PLACE | SETTING_LIST},
    {SETTING_ROOT, SETTING_PLACE},
    {SETTING_MAP, SETTING_LIST | SETTING_MAPPING},
    {SETTING_EXCLUDE, SETTING_LIST | SETTING_HOLDS | SETTING_HARMLESS},
};
static const SettingKind kinds_of_work[] = {
    {"compiled-only", SETTING_FLAG | SETTING_HARMLESS},
    {"guess", SETTING_HARMLESS},
    {"share", SETTING_HARMLESS},
    {SETTING_TRUST_COMPILER, SETTING_LIST | SETTING_HOLDS | SETTING_PROGRAM},
    {"timeout", 0},
    {"memory", 0},
    {"cache-size", 0},
};

const SettingKind *setting_kind_at(size_t nth)
{
    if (nth < COUNT_OF(kinds_of_tree))
        return &kinds_of_tree[nth];
    nth -= COUNT_OF(kinds_of_tree);
    const FrontEnd *front_end;
    for (size_t i = 0; (front_end = front_end_at(i)); i++)
        if (front_end->program && nth-- == 0)
            return &front_end->program->setting;
    return nth < COUNT_OF(kinds_of_work) ? &kinds_of_work[nth] : NULL;
}

const SettingKind *setting_kind(const char *name)
{
    const SettingKind *kind;
    for (size_t i = 0; (kind = setting_kind_at(i)); i++)
        if (string_equal(kind->name, name))
            return kind;
    return NULL;
}

void settings_release(Settings *settings)
{
    vector_release(&settings->list);
    vector_release(&settings->ignored);
    *settings = (Settings){0};
}

bool settings_have(const Settings *settings, Setting setting)
{
    vector_each (other, &settings->list)
        if (other->kind == setting.kind && string_equal(other->value, setting.value))
            return true;
    return false;
}

static bool replaces(Setting setting, Setting other)
{
    unsigned traits = setting.kind->traits;
    size_t compared = traits & SETTING_MAPPING ? strcspn(setting.value, "=") + 1 : SIZE_MAX;
    return other.kind == setting.kind &&
           (!(traits & SETTING_LIST) || strncmp(other.value, setting.value, compared) == 0);
}

void settings_add(Settings *settings, Setting setting)
{
    vector_each (other, &settings->list) {
        if (replaces(setting, *other)) {
            *other = setting;
            return;
        }
    }
    vector_push(&settings->list, setting);
}

void settings_inherit(Settings *settings, const Settings *from, unsigned traits)
{
    Settings joined = {0};
    vector_each (setting, &from->list)
        if ((setting->kind->traits & (traits | SETTING_PLACE)) == traits)
            settings_add(&joined, *setting);
    vector_each (setting, &settings->list)
        settings_add(&joined, *setting);
    vector_release(&settings->list);
    settings->list = joined.list;
}

const char *settings_value(const Settings *settings, const char *name, size_t nth)
{
    vector_each (setting, &settings->list)
        if (string_equal(setting->kind->name, name) && nth-- == 0)
            return setting->value;
    return NULL;
}

Strings settings_values(const Settings *settings, const char *name, Arena *arena)
{
    Strings values = {0};
    values.items = (const char **)arena_allocate(arena, settings->list.count, sizeof(char *));
    vector_each (setting, &settings->list)
        if (string_equal(setting->kind->name, name))
            values.items[values.count++] = setting->value;
    return values;
}

static const char *quote_for_shell(Arena *arena, const char *word)
{
    if (!strpbrk(word, " \t\n\"#$&'()*;<>?[\\]`{|}~!"))
        return word;
    Buffer escaped = {0};
    for (; *word; word++)
        buffer_add_slice(&escaped, *word == '\'' ? slice_of("'\\''") : (Slice){word, 1});
    const char *quoted = arena_format(arena, "'%s'", buffer_string(&escaped));
    buffer_release(&escaped);
    return quoted;
}

const char *setting_spelling(Setting setting, Arena *arena)
{
    const SettingKind *kind = setting.kind;
    const char *value = setting.value;
    if (kind->traits & SETTING_FLAG)
        return arena_format(arena, "--%s", kind->name);
    const char *here = path_resolve(arena, ".");
    if ((kind->traits & SETTING_PLACE) && path_under(here, value))
        value = path_relative(arena, here, value);
    value = quote_for_shell(arena, value);
    return string_equal(kind->name, SETTING_PATHS)
               ? value
               : arena_format(arena, "--%s %s", kind->name, value);
}

/* The folder `build` and the database in it are two names for one thing. */
static const char *database_of(Arena *arena, const char *path)
{
    const char *database = file_is_folder(path) ? compdb_find_database(arena, path) : NULL;
    return database ? database : path;
}

static bool names_database(const Settings *settings, Arena *arena, const char *database)
{
    const char *real = path_resolve(arena, database);
    Strings paths = settings_values(settings, SETTING_PATHS, arena);
    vector_each (path, &paths)
        if (string_equal(real, path_resolve(arena, database_of(arena, *path))))
            return true;
    return false;
}

void settings_say_what_is_dropped(const Settings *last, const Settings *now)
{
    Arena arena = {0};
    Buffer words = {0};
    vector_each (old, &last->list) {
        Setting setting = *old;
        const SettingKind *kind = setting.kind;
        bool is_kept = false;
        if (string_equal(kind->name, SETTING_PATHS)) {
            setting.value = database_of(&arena, setting.value);
            is_kept = names_database(now, &arena, setting.value);
        } else if (string_equal(kind->name, SETTING_ROOT)) {
            is_kept = string_equal(setting.value, now->root);
        } else {
            vector_each (other, &now->list)
                is_kept |= replaces(*other, setting);
        }
        if (!is_kept)
            buffer_format(&words, " %s", setting_spelling(setting, &arena));
    }
    if (words.length)
        terminal_say("note: dropped from the last run's paths and options:%s", words.data);
    buffer_release(&words);
    arena_release(&arena);
}
