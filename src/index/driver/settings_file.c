/* Settings as JSON, and the file that holds them:
 *
 *     {"refscope_settings": 1, "identity": "5f0c2d9e41b7a386",
 *      "tree": "/home/me/p", "folder": ".refscope", "had_database": true,
 *      "options": {"paths": ["build"], "exclude": ["secret"], "compiled-only": [""]}}
 *
 * Paths under the root are stored relative to it, and so is the index folder. Wherever that folder
 * is found later, the root is then known, and a moved or copied tree works on itself. */
#include "index/driver/settings.h"

#include "base/durable.h"
#include "base/file.h"
#include "base/path.h"
#include "git/git.h"
#include "index/compdb/shell.h"
#include "index/driver/folder.h"
#include "store/store.h"

#include <inttypes.h>
#include <json.h>
#include <sys/stat.h>

enum { FORMAT = 1, MOST_VALUES = 10000 };

/* The end of the value that is a path, or NULL. */
static const char *path_in(Setting setting)
{
    unsigned traits = setting.kind->traits;
    const char *sign = traits & SETTING_MAPPING ? strchr(setting.value, '=') : NULL;
    if (sign)
        return sign + 1;
    /* A glob that starts with a star starts in no folder. */
    bool is_path =
        (traits & SETTING_PLACE) ||
        ((traits & SETTING_PROGRAM) && strchr(setting.value, '/') && *setting.value != '*');
    return is_path ? setting.value : NULL;
}

/* The value with another path in the place of its own. */
static const char *with_path(Arena *arena, Setting setting, const char *path)
{
    return arena_format(arena, "%.*s%s", (int)(path_in(setting) - setting.value), setting.value,
                        path);
}

static const char *spell_identity(Arena *arena, uint64_t identity)
{
    return arena_format(arena, "%016" PRIx64, identity);
}

/* ---- Writing ---- */

/* Links in the tree are kept as they were typed, since `build` may lead elsewhere tomorrow. */
static const char *stored_path(Arena *arena, const char *root, Setting setting)
{
    const char *typed = path_join(arena, path_resolve(arena, "."), path_in(setting));
    const char *path = path_normalize(arena, typed);
    const char *real = path_resolve(arena, typed);
    bool has_other_meaning = !string_equal(path_resolve(arena, path), real);
    if (has_other_meaning || (!path_under(root, path) && path_under(root, real)))
        path = real;
    const char *rest = path_under(root, path);
    if (!rest)
        return path;
    if (setting.kind->traits & SETTING_PROGRAM)
        return path_join(arena, ".", rest);
    return *rest ? rest : ".";
}

static void put_string(json_object *object, const char *key, const char *text)
{
    if (text)
        json_object_object_add(object, key, json_object_new_string(text));
}

static json_object *encode_options(const Settings *settings, Arena *arena)
{
    json_object *options = json_object_new_object();
    const SettingKind *kind;
    for (size_t i = 0; (kind = setting_kind_at(i)); i++) {
        json_object *values = NULL;
        vector_each (setting, &settings->list) {
            if (setting->kind != kind)
                continue;
            if (!values)
                json_object_object_add(options, kind->name, values = json_object_new_array());
            const char *value =
                path_in(*setting)
                    ? with_path(arena, *setting, stored_path(arena, settings->root, *setting))
                    : setting->value;
            json_object_array_add(values, json_object_new_string(value));
        }
    }
    return options;
}

static const char *encode(const Settings *settings, Arena *arena, const char *folder,
                          uint64_t identity)
{
    json_object *whole = json_object_new_object();
    json_object_object_add(whole, SETTINGS_MARK, json_object_new_int(FORMAT));
    put_string(whole, "identity", settings->is_own ? spell_identity(arena, identity) : NULL);
    put_string(whole, "tree", settings->root);
    put_string(whole, "folder", folder ? path_under(settings->root, folder) : NULL);
    json_object_object_add(whole, "had_database", json_object_new_boolean(settings->had_database));
    json_object_object_add(whole, "options", encode_options(settings, arena));
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *text = arena_format(arena, "%s\n", json_object_to_json_string_ext(whole, style));
    json_object_put(whole);
    return text;
}

const char *settings_to_text(const Settings *settings, Arena *arena)
{
    return encode(settings, arena, NULL, 0);
}

static bool file_has_text(const char *path, const char *text)
{
    Buffer content = {0};
    Error ignored;
    bool has = file_read(path, SETTINGS_SIZE_LIMIT, &content, &ignored) &&
               slice_is(buffer_slice(&content), text);
    buffer_release(&content);
    return has;
}

/* The draft must exist before its text can, since the text holds its identity. */
static bool replace_file(const Settings *settings, Arena *arena, const char *folder,
                         const char *path, Error *error)
{
    const char *draft = arena_format(arena, "%s.draft", path);
    int descriptor = durable_create(draft, path, 0, error);
    if (descriptor < 0)
        return false;
    const char *text = encode(settings, arena, folder, file_identity(draft));
    bool is_whole = file_write_all(descriptor, slice_of(text)) ||
                    error_set_system(error, "cannot write %s", path);
    return durable_finish(descriptor, is_whole, draft, path, error);
}

bool settings_write(const Settings *settings, const char *folder, Error *error)
{
    Arena arena = {0};
    folder = path_resolve(&arena, folder);
    const char *path = path_join(&arena, folder, SETTINGS_FILE_NAME);
    const char *text = encode(settings, &arena, folder, file_identity(path));
    bool done = false;
    if (strlen(text) > SETTINGS_SIZE_LIMIT || settings->list.count > MOST_VALUES)
        error_format(error, "the paths and options are over the limit of %d values or %d bytes",
                     MOST_VALUES, SETTINGS_SIZE_LIMIT);
    else
        done = file_has_text(path, text) || replace_file(settings, &arena, folder, path, error);
    arena_release(&arena);
    return done;
}

/* ---- Reading ---- */

typedef struct {
    const char *identity, *folder; /* either may be NULL */
} Origin;

/* NULL for anything but a string without NUL. */
static const char *copy_string(Arena *arena, json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return NULL;
    const char *text = json_object_get_string(value);
    return strlen(text) == (size_t)json_object_get_string_len(value) ? arena_string(arena, text)
                                                                     : NULL;
}

static bool decode_option(Settings *settings, Arena *arena, const char *name, json_object *values,
                          Error *error)
{
    const SettingKind *kind = setting_kind(name);
    if (!kind)
        return error_set(error, "this refscope knows no setting '%.80s'", name);
    if (!json_object_is_type(values, json_type_array))
        return error_set(error, "'%s' is not a list", name);
    if (settings->list.count + json_object_array_length(values) > MOST_VALUES)
        return error_set(error, "it is over the limit of %d values", MOST_VALUES);
    for (size_t i = 0; i < json_object_array_length(values); i++) {
        const char *value = copy_string(arena, json_object_array_get_idx(values, i));
        if (!value)
            return error_set(error, "a value of '%s' is not text", name);
        settings_add(settings, (Setting){kind, value});
    }
    return true;
}

static bool decode_whole(Settings *settings, Origin *origin, Arena *arena, json_object *whole,
                         Error *error)
{
    if (json_object_get_int(json_object_object_get(whole, SETTINGS_MARK)) != FORMAT)
        return error_set(error, "it does not hold refscope's settings in format %d", FORMAT);
    const char *root = copy_string(arena, json_object_object_get(whole, "tree"));
    json_object *options = json_object_object_get(whole, "options");
    if (!root || !path_is_absolute(root) || !json_object_is_type(options, json_type_object))
        return error_set(error, "it lacks the tree or the options");
    settings->exists = true;
    settings->root = path_normalize(arena, root);
    settings->had_database = json_object_get_boolean(json_object_object_get(whole, "had_database"));
    origin->identity = copy_string(arena, json_object_object_get(whole, "identity"));
    origin->folder = copy_string(arena, json_object_object_get(whole, "folder"));
    json_object_iter option;
    json_object_object_foreachC(options, option)
    {
        if (!decode_option(settings, arena, option.key, option.val, error))
            return false;
    }
    return true;
}

static bool decode(Settings *settings, Origin *origin, Arena *arena, const char *text, Error *error)
{
    enum json_tokener_error fault = json_tokener_success;
    json_object *whole = json_tokener_parse_verbose(text, &fault);
    bool done = fault == json_tokener_success
                    ? decode_whole(settings, origin, arena, whole, error)
                    : error_set(error, "it is not JSON (%s)", json_tokener_error_desc(fault));
    json_object_put(whole);
    return done;
}

static void make_paths_absolute(Settings *settings, Arena *arena)
{
    vector_each (setting, &settings->list)
        if (path_in(*setting))
            setting->value = with_path(
                arena, *setting,
                path_normalize(arena, path_join(arena, settings->root, path_in(*setting))));
}

bool settings_from_text(Settings *settings, Arena *arena, const char *text, Error *error)
{
    Origin origin = {0};
    if (!decode(settings, &origin, arena, text, error))
        return false;
    make_paths_absolute(settings, arena);
    return true;
}

/* The folder from which `way` leads to `folder`, or NULL if there is none. */
static const char *start_of_way(Arena *arena, const char *folder, const char *way)
{
    for (const char *above = folder; !string_equal(above, "/"); above = path_folder(arena, above))
        if (string_equal(path_under(above, folder), way))
            return above;
    return NULL;
}

const char *settings_bound(Arena *arena, const char *folder)
{
    folder = path_resolve(arena, folder);
    if (folder_has_usual_name(folder))
        return path_folder(arena, folder);
    const char *here = path_resolve(arena, ".");
    const char *checkout = git_top_level(arena, folder);
    checkout = checkout ? checkout : git_top_level(arena, here);
    return checkout ? checkout : here;
}

/* Moves the settings that may not be believed here to `ignored`. `bound` is the folder out of which
 * they must not lead, and NULL for the user's own settings.
 *
 * --root also turns off the checks on where a database leads. The user vouched for that in one
 * place, so in another the root is kept, but the checks are back. */
static void drop_untrusted(Settings *settings, Arena *arena, const char *bound, bool has_moved)
{
    size_t kept = 0;
    vector_each (setting, &settings->list) {
        unsigned traits = setting->kind->traits;
        if ((bound || has_moved) && string_equal(setting->kind->name, SETTING_ROOT))
            continue;
        if (!bound || (traits & SETTING_HARMLESS) ||
            ((traits & SETTING_PLACE) && path_under(bound, path_resolve(arena, setting->value))))
            settings->list.items[kept++] = *setting;
        else
            vector_push(&settings->ignored, *setting);
    }
    settings->list.count = kept;
}

/* The tree may have been moved or copied. `way` led from its root to `folder`, or is NULL. */
static void locate_root(Settings *settings, Arena *arena, const char *folder, const char *way,
                        const char *bound)
{
    const char *root = way ? start_of_way(arena, folder, way) : NULL;
    root = path_resolve(arena, root ? root : settings->root);
    bool has_moved = !string_equal(root, settings->root);
    settings->root = root;
    make_paths_absolute(settings, arena);
    if (settings->is_own)
        bound = NULL;
    else if (!bound)
        bound = settings_bound(arena, folder);
    drop_untrusted(settings, arena, bound, has_moved);
    if (bound && !path_under(bound, root)) {
        vector_push(&settings->ignored, (Setting){setting_kind(SETTING_ROOT), root});
        settings->root = folder_has_usual_name(folder) ? bound : NULL;
    }
}

bool settings_read(Settings *settings, Arena *arena, const char *folder, const char *bound,
                   Error *error)
{
    *settings = (Settings){0};
    folder = path_resolve(arena, folder);
    const char *path = path_join(arena, folder, SETTINGS_FILE_NAME);
    if (!file_exists(path))
        return true;
    uint64_t identity = file_identity(path);
    Buffer text = {0};
    Origin origin = {0};
    bool done =
        file_read(path, SETTINGS_SIZE_LIMIT, &text, error) &&
        (decode(settings, &origin, arena, skip_byte_order_mark(buffer_slice(&text)).data, error) ||
         error_set(error, "%s is damaged: %s", path, error->message));
    buffer_release(&text);
    if (!done) {
        settings_release(settings);
        return error_set(error,
                         "%s; run `refscope index --forget` with the PATH and the options that "
                         "you want, such as --exclude",
                         error->message);
    }
    settings->is_own = identity && origin.identity &&
                       string_equal(origin.identity, spell_identity(arena, identity));
    locate_root(settings, arena, folder, origin.folder, bound);
    return true;
}
