/* The table of settings, and lists of their values. settings_file.c reads and writes them. */
#include "index/driver/settings.h"

#include "base/path.h"

/* To remember another option, add its row. -j, --profile, --shard and --output have none, since
 * they are about one run and not about the index. */
const SettingKind setting_kinds[] = {
    {SETTING_PATHS, SETTING_PLACE | SETTING_LIST},
    {SETTING_ROOT, SETTING_PLACE},
    {SETTING_EXCLUDE, SETTING_LIST | SETTING_HOLDS | SETTING_HARMLESS},
    {"tablegen", SETTING_PROGRAM | SETTING_HOLDS},
    {"compiled-only", SETTING_FLAG | SETTING_HARMLESS},
    {"share", SETTING_HARMLESS},
    {"timeout", 0},
    {"memory", 0},
    {"cache-size", 0},
};

const size_t setting_kind_count = COUNT_OF(setting_kinds);

const SettingKind *setting_kind(const char *name)
{
    for (size_t i = 0; i < setting_kind_count; i++)
        if (string_equal(setting_kinds[i].name, name))
            return &setting_kinds[i];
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

void settings_add(Settings *settings, Setting setting)
{
    bool is_list = setting.kind->traits & SETTING_LIST;
    vector_each (other, &settings->list) {
        if (other->kind == setting.kind &&
            (!is_list || string_equal(other->value, setting.value))) {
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
