#include "index/compdb/privacy.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/compiler.h"
#include "index/compdb/exclude.h"
#include "text/file_language.h"
#include "text/lexer.h"

/* The widest audience that may read at least half of the sources. So of two sources that differ,
 * the more private one is withheld. */
static Audience ordinary_audience(const Compdb *compdb)
{
    VECTOR(Audience) audiences = {0};
    vector_each (unit, &compdb->units)
        if (path_under(compdb->tree.root, unit->file) && file_is_regular(unit->file))
            vector_push(&audiences, audience_of_path(unit->file, compdb->tree.root));
    Audience candidates[] = {{AUDIENCE_EVERYONE, 0}, {AUDIENCE_OWNER, 0}, {AUDIENCE_OWNER, 0}};
    vector_each (audience, &audiences)
        if (audience->kind == AUDIENCE_GROUP)
            candidates[1] = *audience;
    size_t chosen = 0;
    for (;; chosen++) {
        size_t readable = 0;
        vector_each (audience, &audiences)
            readable += audience_includes(*audience, candidates[chosen]);
        if (2 * readable >= audiences.count)
            break;
    }
    vector_release(&audiences);
    return candidates[chosen];
}

Privacy privacy_start(const Compdb *compdb, const Strings *excludes)
{
    return (Privacy){&compdb->tree, excludes, .ordinary = ordinary_audience(compdb)};
}

void privacy_release(Privacy *privacy)
{
    arena_release(&privacy->arena);
    map_release(&privacy->verdicts);
    map_release(&privacy->folder_by_path);
    vector_release(&privacy->folders);
}

static bool has_directive(Slice text)
{
    static const char *const names[] = {"define", "include", "ifdef", "ifndef", "pragma"};
    Lexer lexer = lexer_start(text, 0);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        if (token.starts_line && token.in_directive &&
            slice_is_one_of(token_text(text, lexer_next_code(&lexer)), names, COUNT_OF(names)))
            return true;
    return false;
}

/* A file that holds a key or a password is no code, although a source can include it in such a way
 * that the compiler takes the secret for a name. */
static bool is_code(const char *path)
{
    static const char *const included[] = {".inc", ".def", ".inl", ".ipp", ".tcc"};
    if (file_kind(path) != FILE_KIND_OTHER || file_language(path) ||
        STRING_IS_ONE_OF(path_extension(path), included))
        return true;
    Buffer text = {0};
    Error ignored;
    bool is_so =
        file_read(path, FILE_SIZE_LIMIT, &text, &ignored) && has_directive(buffer_slice(&text));
    buffer_release(&text);
    return is_so;
}

static Audience audience_of_folder(Privacy *privacy, const char *folder)
{
    uint32_t at = map_get(&privacy->folder_by_path, hash_string(folder));
    if (at != NONE)
        return privacy->folders.items[at];
    Audience audience = {0};
    if (!path_under(folder, privacy->tree->root)) {
        const char *parent = path_folder(&privacy->arena, folder);
        audience =
            audience_of_both(audience_of_folder(privacy, parent), audience_of_path(folder, parent));
    }
    map_put(&privacy->folder_by_path, hash_string(folder), (uint32_t)privacy->folders.count);
    vector_push(&privacy->folders, audience);
    return audience;
}

/* A tree behind a closed folder has fewer readers, unless `path` lies behind it too. */
static bool has_all_readers(const Privacy *privacy, Audience audience, const char *path)
{
    Audience of_root = audience_of_path(privacy->tree->root, path);
    return audience_includes(audience, audience_of_both(privacy->ordinary, of_root));
}

static Withheld judge(Privacy *privacy, const char *index_path, Arena *arena)
{
    const char *path = tree_disk_path(privacy->tree, arena, index_path);
    const char *folder = path_folder(arena, path);
    Audience audience = audience_of_folder(privacy, folder);
    if (!privacy->public_files || !map_has(privacy->public_files, hash_string(index_path)))
        audience = audience_of_both(audience, audience_of_path(path, folder));
    bool is_private =
        audience.kind != AUDIENCE_EVERYONE && !has_all_readers(privacy, audience, path);
    /* However private the tree is, that is no reason to store the user's keys. */
    if (!path_under(privacy->tree->root, path) && (is_private || audience.kind == AUDIENCE_OWNER) &&
        !is_code(path))
        return TEXT_NAMELESS;
    if (files_excluded(privacy->excludes, index_path))
        return TEXT_EXCLUDED;
    return is_private ? TEXT_PRIVATE : TEXT_STORED;
}

Withheld privacy_of_file(Privacy *privacy, const char *index_path)
{
    uint32_t verdict = map_get(&privacy->verdicts, hash_string(index_path));
    if (verdict == NONE) {
        Arena arena = {0};
        verdict = judge(privacy, index_path, &arena);
        map_put(&privacy->verdicts, hash_string(index_path), verdict);
        arena_release(&arena);
    }
    return (Withheld)verdict;
}

bool privacy_withholds_flags(Privacy *privacy, const Compdb *compdb)
{
    vector_each (path, &compdb->flag_files)
        if (privacy_of_file(privacy, tree_index_path(privacy->tree, &privacy->arena, *path)))
            return true;
    return false;
}

bool privacy_shows_path(Privacy *privacy, const char *index_path)
{
    const char *path = tree_disk_path(privacy->tree, &privacy->arena, index_path);
    return has_all_readers(privacy, audience_of_folder(privacy, path_folder(&privacy->arena, path)),
                           path);
}

mode_t privacy_denied_bits(Audience ordinary, const char *root, const char *folder)
{
    if (file_is_folder(root))
        ordinary = audience_of_both(ordinary, audience_of_path(root, folder));
    return audience_denied_bits(ordinary, folder);
}
