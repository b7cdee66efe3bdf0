#include "index/compdb/flags.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/allowlist.h"
#include "index/compdb/compiler.h"
#include "index/compdb/superset.h"
#include "index/compdb/windows.h"

#include <limits.h>

/* The lists of a unit while one command's flags are being sorted into them. */
typedef struct {
    Interner *interner;
    const CompileCommand *command;
    Arena scratch;
    Buffer word;
    Strings dialect, macros, includes, forced, compiler_flags;

    /* Of each of these only the last counts. NULL when not given. */
    const char *c_standard, *cxx_standard, *target, *optimization;
    const char *prefix;
    Language language; /* if `has_language` */
    Superset superset;
    bool has_language, cxx_driver;
    bool past_source; /* after which -x no longer applies */
} Sorter;

static const char *spell(Sorter *sorter, const char *flag, const char *value)
{
    buffer_set_length(&sorter->word, 0);
    buffer_add_string(&sorter->word, flag);
    buffer_add_string(&sorter->word, value);
    return buffer_string(&sorter->word);
}

static void add(Sorter *sorter, Strings *list, const char *flag, const char *value)
{
    vector_push(list, interner_string(sorter->interner, spell(sorter, flag, value)));
}

static const char *resolve(Sorter *sorter, const char *path)
{
    if (command_moves_paths(sorter->command))
        path = command_path(sorter->command, &sorter->scratch, path);
    return interner_resolve(sorter->interner, sorter->command->directory, path);
}

static void add_folder(Sorter *sorter, Strings *list, const char *flag, const char *folder)
{
    if (string_equal(folder, "-")) /* -I- is no folder, and clang rejects it */
        return;
    bool in_sysroot = folder[0] == '=';
    add(sorter, list, flag, in_sysroot ? folder : resolve(sorter, folder));
}

static const char *prefixed(Sorter *sorter, const char *folder)
{
    return arena_format(&sorter->scratch, "%s%s", sorter->prefix, folder);
}

/* A forced header is looked for where the compiler runs, and then as `#include "..."` would be. */
static void add_forced(Sorter *sorter, const char *header)
{
    const char *path = resolve(sorter, header);
    bool like_flag = header[0] == '-' || header[0] == '@';
    if (!path_is_absolute(header) && !like_flag && !file_is_regular(path))
        path = interner_string(sorter->interner, header);
    vector_each (earlier, &sorter->forced)
        if (*earlier == path)
            return;
    vector_push(&sorter->forced, path);
}

/* Another compiler's precompiled header cannot be loaded, but its source may lie beside it. */
static void add_precompiled(Sorter *sorter, const char *precompiled)
{
    size_t extension = strlen(path_extension(precompiled));
    Slice stem = {precompiled, strlen(precompiled) - extension};
    const char *header = arena_slice(&sorter->scratch, stem);
    if (file_kind_is_header(file_kind(header)) && file_is_regular(resolve(sorter, header)))
        add_forced(sorter, header);
}

static void add_switch(Sorter *sorter, const char *word)
{
    const char *kept = interner_string(sorter->interner, word);
    if (string_starts_with(kept, "-O"))
        sorter->optimization = kept;
    else
        vector_push(&sorter->dialect, kept);
}

static void add_sanitizers(Sorter *sorter, const char *flag, const char *list)
{
    for (char *rest = arena_string(&sorter->scratch, list); rest;) {
        const char *word = spell(sorter, flag, strsep(&rest, ","));
        if (allowlist_has_switch(word))
            add_switch(sorter, word);
    }
}

static void set_language(Sorter *sorter, const char *name)
{
    if (sorter->past_source)
        return;
    SupersetChoice choice = superset_named(name);
    if (string_equal(name, "none")) {
        sorter->has_language = false;
    } else if (choice.superset || language_named(name, &choice.language)) {
        sorter->has_language = true;
        sorter->language = choice.language;
        sorter->superset = choice.superset;
    }
}

static void add_option(Sorter *sorter, const CompilerOption *option, const char *value)
{
    if (option_takes_path(option) && sorter->command->is_windows)
        value = windows_path(&sorter->scratch, value);
    switch (option->kind) {
    case OPTION_IGNORED:
        break;
    case OPTION_MACRO:
        add(sorter, &sorter->macros, option->spelling, value);
        break;
    case OPTION_INCLUDE_FOLDER:
        add_folder(sorter, &sorter->includes, option->spelling, value);
        break;
    case OPTION_SYSTEM_FOLDER:
        add_folder(sorter, &sorter->dialect, option->spelling, value);
        break;
    case OPTION_PREFIX:
        sorter->prefix = value;
        break;
    case OPTION_PREFIXED_INCLUDE_FOLDER:
        add_folder(sorter, &sorter->includes, option->spelling, prefixed(sorter, value));
        break;
    case OPTION_PREFIXED_SYSTEM_FOLDER:
        add_folder(sorter, &sorter->dialect, option->spelling, prefixed(sorter, value));
        break;
    case OPTION_FORCED_HEADER:
        add_forced(sorter, value);
        break;
    case OPTION_PRECOMPILED_HEADER:
        add_precompiled(sorter, value);
        break;
    case OPTION_LANGUAGE:
        set_language(sorter, value);
        break;
    case OPTION_DRIVER_MODE:
        sorter->cxx_driver = compiler_is_cxx(value);
        break;
    case OPTION_STANDARD: /* gcc ignores the other language's, and clang refuses it */
        *(strstr(value, "++") ? &sorter->cxx_standard : &sorter->c_standard) = value;
        break;
    case OPTION_TARGET:
        sorter->target = value;
        break;
    case OPTION_SANITIZERS:
        add_sanitizers(sorter, option->spelling, value);
        break;
    case OPTION_SPECS:
        add(sorter, &sorter->compiler_flags, SPECS_FLAG,
            strchr(value, '/') ? path_join(&sorter->scratch, sorter->command->directory, value)
                               : value);
        break;
    }
}

static bool is_within_limit(const Sorter *sorter)
{
    return sorter->dialect.count + sorter->macros.count + sorter->includes.count +
               sorter->forced.count + sorter->compiler_flags.count <=
           KEPT_FLAGS_LIMIT;
}

static bool sort_arguments(Sorter *sorter, Error *error)
{
    const Strings *arguments = &sorter->command->arguments;
    Map *verdicts = &sorter->interner->switch_verdicts;
    for (size_t i = 0; i < arguments->count && is_within_limit(sorter); i++) {
        const char *word = allowlist_synonym(arguments->items[i]);
        if (word[0] != '-') {
            sorter->past_source |= string_equal(path_name(word), path_name(sorter->command->file));
            continue;
        }
        uint64_t key = hash_string(word);
        uint32_t allowed = map_get(verdicts, key);
        const char *value = NULL;
        const CompilerOption *option = allowed == NONE ? allowlist_option(word, &value) : NULL;
        if (!option) {
            if (allowed == NONE)
                allowed = map_intern(verdicts, key, allowlist_has_switch(word));
            if (allowed)
                add_switch(sorter, word);
            else if (allowlist_has_compiler_switch(word))
                add(sorter, &sorter->compiler_flags, word, "");
            continue;
        }
        if (!value && i + 1 < arguments->count)
            value = arguments->items[++i];
        if (!value || !*value) /* a flag without its value would swallow the word after it */
            continue;
        if (option_takes_path(option) && !command_check_path(value, error))
            return false;
        add_option(sorter, option, value);
    }
    return is_within_limit(sorter) ||
           error_set(error,
                     "the command for %s is over the limit of %d macros, folders and other "
                     "flags that are kept",
                     sorter->command->file, KEPT_FLAGS_LIMIT);
}

static Language choose_language(const Sorter *sorter)
{
    if (sorter->has_language)
        return sorter->language;
    switch (file_kind(sorter->command->file)) {
    case FILE_KIND_C:
        return sorter->cxx_driver ? LANGUAGE_CXX : LANGUAGE_C;
    case FILE_KIND_HEADER:
        return sorter->cxx_driver || sorter->cxx_standard ? LANGUAGE_CXX : LANGUAGE_C;
    case FILE_KIND_CXX:
    case FILE_KIND_CXX_HEADER:
        return LANGUAGE_CXX;
    default:
        return superset_of_file(sorter->command->file).language;
    }
}

static void add_superset(Sorter *sorter, Unit *unit)
{
    unit->superset =
        sorter->has_language ? sorter->superset : superset_of_file(sorter->command->file).superset;
    Strings flags = {0};
    const char *first =
        superset_add_flags(sorter->command, (SupersetChoice){unit->superset, unit->language},
                           &sorter->scratch, &flags);
    vector_each (flag, &flags)
        add(sorter, &sorter->dialect, *flag, "");
    vector_release(&flags);
    unit->forced = interner_words(sorter->interner, &sorter->forced);
    if (first)
        unit->forced = interner_put_first(sorter->interner, unit->forced, first, NULL);
}

/* The folders that the command sets a variable to, as in `env CPATH=a:b cc`. An empty one among
 * them is the working folder. */
static Strings folders_in_variable(Sorter *sorter, const char *name)
{
    char *rest = NULL;
    vector_each (variable, &sorter->command->variables)
        if (string_starts_with(*variable, name) && (*variable)[strlen(name)] == '=')
            rest = arena_string(&sorter->scratch, *variable + strlen(name) + 1);
    Strings folders = {0};
    for (rest = rest && *rest ? rest : NULL; rest && folders.count < KEPT_FLAGS_LIMIT;) {
        const char *folder = strsep(&rest, ":");
        if (strlen(folder) < PATH_MAX)
            vector_push(&folders, *folder ? folder : ".");
    }
    return folders;
}

static void add_variable(Sorter *sorter, const char *name, Strings *list, const char *flag)
{
    Strings folders = folders_in_variable(sorter, name);
    vector_each (folder, &folders)
        add(sorter, list, flag, resolve(sorter, *folder));
    vector_release(&folders);
}

/* Links stay as they are, since where they lie decides whether the compiler may be run. */
static const char *locate_compiler(Sorter *sorter)
{
    const CompileCommand *command = sorter->command;
    const char *compiler = command->compiler;
    Strings folders = folders_in_variable(sorter, "PATH");
    for (size_t i = 0; i < folders.count && !strchr(compiler, '/'); i++) {
        const char *path = path_join(&sorter->scratch, folders.items[i], compiler);
        if (file_is_regular(path_join(&sorter->scratch, command->directory, path)))
            compiler = path;
    }
    vector_release(&folders);
    if (strchr(compiler, '/'))
        compiler = path_join(&sorter->scratch, command->directory, compiler);
    return interner_string(sorter->interner, compiler);
}

/* The compiler looks for `#include "..."` beside the name that it was given, but a unit has the
 * resolved name. So the folder of a linked source leads the search. */
static void add_folder_of_link(Sorter *sorter, const char *resolved_file)
{
    const char *folder = interner_resolve(sorter->interner, "/",
                                          path_folder(&sorter->scratch, sorter->command->file));
    if (!string_equal(folder, path_folder(&sorter->scratch, resolved_file)))
        add(sorter, &sorter->includes, "-iquote", folder);
}

/* In `-I=/x`, the sign stands for the system root, which may be named later. */
static void place_in_sysroot(Sorter *sorter)
{
    const char *sysroot = strings_last_value(&sorter->dialect, "-isysroot");
    sysroot = sysroot ? sysroot : strings_last_value(&sorter->dialect, "--sysroot=");
    vector_each (flag, &sorter->includes) {
        if (!sysroot || !string_starts_with(*flag, "-I="))
            continue;
        const char *folder =
            arena_format(&sorter->scratch, "%s/%s", sysroot, *flag + strlen("-I="));
        *flag = interner_string(
            sorter->interner, spell(sorter, "-I", interner_resolve(sorter->interner, "/", folder)));
    }
}

static void finish_dialect(Sorter *sorter, Language language)
{
    add_variable(sorter, "CPATH", &sorter->includes, "-I");
    add_variable(sorter, language == LANGUAGE_C ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH",
                 &sorter->dialect, "-isystem");
    const char *standard = language == LANGUAGE_CXX ? sorter->cxx_standard : sorter->c_standard;
    if (sorter->optimization)
        vector_push(&sorter->dialect, sorter->optimization);
    if (standard)
        add(sorter, &sorter->dialect, "-std=", standard);
    if (sorter->target)
        add(sorter, &sorter->dialect, "--target=", sorter->target);
}

const char *flags_other_source(Interner *interner, const CompileCommand *command, Arena *arena)
{
    const Strings *arguments = &command->arguments;
    const char *own = interner_resolve(interner, "/", command->file);
    vector_each (word, arguments)
        if (**word != '-' && string_equal(path_name(*word), path_name(command->file)) &&
            interner_resolve(interner, "/", command_path(command, arena, *word)) == own)
            return NULL;
    const char *other = NULL;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        const char *value = NULL;
        if (word[0] == '-') {
            i += allowlist_option(word, &value) && !value;
            continue;
        }
        const char *path = interner_resolve(interner, "/", command_path(command, arena, word));
        if (path == own)
            return NULL;
        FileKind kind = file_kind(path);
        if (!other && kind != FILE_KIND_OTHER && kind != FILE_KIND_OBJECT && file_is_regular(path))
            other = word;
    }
    return other;
}

bool flags_make_unit(Interner *interner, const CompileCommand *command, Unit *unit, Error *error)
{
    Sorter sorter = {.interner = interner,
                     .command = command,
                     .prefix = "",
                     .cxx_driver = compiler_is_cxx(command->compiler)};
    *unit = (Unit){.file = interner_resolve(interner, "/", command->file)};
    add_folder_of_link(&sorter, unit->file);
    bool done = sort_arguments(&sorter, error);
    unit->language = choose_language(&sorter);
    if (done && unit->language != LANGUAGE_OTHER) {
        place_in_sysroot(&sorter);
        finish_dialect(&sorter, unit->language);
        add_superset(&sorter, unit);
        unit->dialect = interner_words(interner, &sorter.dialect);
        unit->macros = interner_words(interner, &sorter.macros);
        unit->includes = interner_words(interner, &sorter.includes);
        unit->compiler = command->is_translated || unit->superset ? NULL : locate_compiler(&sorter);
        unit->compiler_flags = interner_words(interner, &sorter.compiler_flags);
    }
    vector_release(&sorter.dialect);
    vector_release(&sorter.macros);
    vector_release(&sorter.includes);
    vector_release(&sorter.forced);
    vector_release(&sorter.compiler_flags);
    buffer_release(&sorter.word);
    arena_release(&sorter.scratch);
    return done;
}
