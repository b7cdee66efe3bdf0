/* An index's settings. The input is their file, which a stranger's checkout may have brought. */
#include "support/fuzz.h"

#include "base/path.h"
#include "index/driver/settings.h"

#define FOLDER ".refscope"

/* What a shard carries reads back, with no setting gained. */
static void check_as_text(const char *text, Arena *arena)
{
    Settings first = {0};
    Settings second = {0};
    Error error = {0};
    if (settings_from_text(&first, arena, text, &error)) {
        assert(path_is_absolute(first.root));
        bool is_read = settings_from_text(&second, arena, settings_to_text(&first, arena), &error);
        assert(is_read && second.list.count <= first.list.count);
    } else {
        assert(*error.message);
    }
    settings_release(&first);
    settings_release(&second);
}

/* A stranger's file starts no program and leads nowhere outside the tree. */
static void check_as_file(Arena *arena)
{
    Settings settings;
    Error error = {0};
    if (!settings_read(&settings, arena, FUZZ_ROOT "/" FOLDER, NULL, &error))
        assert(*error.message);
    assert(!settings.is_own);
    assert(!settings.root || path_under(FUZZ_ROOT, settings.root));
    vector_each (setting, &settings.list) {
        unsigned traits = setting->kind->traits;
        assert((traits & SETTING_HARMLESS) ||
               ((traits & SETTING_PLACE) && path_under(FUZZ_ROOT, setting->value)));
    }
    settings_release(&settings);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    static const char *const names[] = {FOLDER "/" SETTINGS_FILE_NAME};
    fuzz_lay_out(input, names, COUNT_OF(names));
    Arena arena = {0};
    check_as_text(arena_slice(&arena, input), &arena);
    check_as_file(&arena);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.run = run};
