/* Gets TableGen's records for the generated files that the units read. Each such file is given the
 * id of its root, and each root's file the records, which are cached by all that went into them.
 * Every shard does this for its own units, and linking drops the repeats. */
#include "index/front/tablegen/tablegen.h"

#include "base/path.h"
#include "facts/records.h"
#include "index/front/host/result.h"
#include "index/front/tablegen/run.h"

typedef struct {
    FrontRun *run;
    DescribedRoots *described;
    Recipes recipes;
    Hashes roots; /* their ids; 0 for one that gave no records */
    Map root_by_recipe;
} Gathering;

/* False after a warning. */
static bool extract(FrontRun *run, uint64_t key, const Recipe *recipe, uint64_t root,
                    const RecordSource *sources, size_t count)
{
    Facts facts = {0};
    Error error;
    RecordParser *parser = records_start(root, sources, count, &facts);
    bool has_records = tablegen_run(run->program.path, recipe, run->seconds, parser, &error) &&
                       records_finish(parser, &error);
    if (has_records) {
        FrontResult *result = result_begin(run, key);
        result_add_facts(result, sources[0].path, sources[0].text, &facts);
        result_commit(result);
    } else {
        front_warn(run, arena_format(&run->arena, "%s gave no records for %s: %s",
                                     run->program.name, sources[0].path, error.message));
    }
    records_destroy(parser);
    facts_release(&facts);
    return has_records;
}

static const char *const *copy_words(Arena *arena, const Strings *strings)
{
    const char **items = (const char **)arena_allocate(arena, strings->count, sizeof *items);
    for (size_t i = 0; i < strings->count; i++)
        items[i] = arena_string(arena, strings->items[i]);
    return items;
}

/* The id names no place on disk, so it survives edits and a move of the checkout. */
static uint64_t add_sources(Gathering *gathering, const Recipe *recipe, const RootSources *read)
{
    FrontRun *run = gathering->run;
    RecordSource *sources = arena_allocate(&run->arena, read->files.count, sizeof *sources);
    uint64_t root = hash_add_strings(0, recipe->macros.items, recipe->macros.count);
    const char *withheld = NULL;
    uint64_t content = run->program.hash;
    for (size_t i = 0; i < read->files.count; i++) {
        const RootSource *file = &read->files.items[i];
        const char *path = tree_index_path(run->tree, &run->arena, file->path);
        sources[i] = (RecordSource){arena_string(&run->arena, path), file->text};
        /* An include under a false conditional may name any file, which TableGen never reads. */
        if (tablegen_front_end.takes(path))
            front_add_text(run, path);
        if (front_is_withheld(run, path))
            withheld = path;
        root = hash_add_string(root, path);
        content = hash_add_slice(content, file->text);
    }
    vector_push(gathering->described,
                (DescribedRoot){sources[0].path, copy_words(&run->arena, &recipe->folders),
                                recipe->folders.count, copy_words(&run->arena, &recipe->macros),
                                recipe->macros.count});
    if (withheld)
        front_warn(run,
                   arena_format(&run->arena,
                                "the records of %s are left out, as the text of %s is withheld",
                                sources[0].path, withheld));
    if (withheld || !run->program.path)
        return 0;
    uint64_t key = hash_add_number(hash_add_string(content, run->program.path), root);
    key = hash_add_strings(key, recipe->folders.items, recipe->folders.count);
    return result_recall(run, key) || extract(run, key, recipe, root, sources, read->files.count)
               ? root
               : 0;
}

static uint64_t root_of(Gathering *gathering, const Recipe *recipe)
{
    FrontRun *run = gathering->run;
    uint64_t key =
        hash_add_strings(hash_string(recipe->file), recipe->folders.items, recipe->folders.count);
    key = hash_add_strings(key, recipe->macros.items, recipe->macros.count);
    uint32_t at = map_intern(&gathering->root_by_recipe, key, (uint32_t)gathering->roots.count);
    if (at < gathering->roots.count)
        return gathering->roots.items[at];
    RootSources read = {.tree = gathering->recipes.tree};
    root_sources_read(&read, recipe);
    uint64_t root = 0;
    if (read.refusal)
        front_warn(run, arena_format(&run->arena, "TableGen is not run on %s: %s", recipe->file,
                                     read.refusal));
    else if (read.files.count > 0)
        root = add_sources(gathering, recipe, &read);
    else
        front_warn(run,
                   arena_format(&run->arena, "the build runs TableGen on %s, which cannot be read",
                                recipe->file));
    root_sources_release(&read);
    vector_push(&gathering->roots, root);
    return root;
}

static void mark_generated(FrontRun *run, const char *path, uint64_t text_hash, uint64_t root)
{
    Buffer id = {0};
    Facts facts = {0};
    wire_put_hash(&id, root);
    vector_push(&facts.attachments, (Attachment){.kind = ATTACHMENT_RECORDS,
                                                 .key = records_key_of_outputs(root),
                                                 .bytes = buffer_slice(&id)});
    front_add_facts(run, path, text_hash, &facts);
    facts_release(&facts);
    buffer_release(&id);
}

/* It spares a look into each of the tree's ordinary files. */
static bool may_be_generated(const FrontRun *run, const CompiledFile *file)
{
    static const char *const ordinary[] = {".h", ".hpp", ".c", ".cc", ".cpp", ""};
    return tree_holds(file->path) &&
           (tree_is_built(run->tree, file->path) ||
            !slice_is_one_of(slice_of(path_extension(file->path)), ordinary, COUNT_OF(ordinary)));
}

static void give_hint(FrontRun *run)
{
    vector_each (file, run->compiled) {
        if (may_be_generated(run, file) &&
            file_is_from_tablegen(tree_disk_path(run->tree, &run->arena, file->path))) {
            front_note(run, "TableGen made some of these files. With --tablegen llvm-tblgen, "
                            "they lead back to their records.");
            return;
        }
    }
}

void build_records_add(FrontRun *run, DescribedRoots *roots)
{
    if (!run->program.name) {
        give_hint(run);
        return;
    }
    Gathering gathering = {.run = run, .described = roots, .recipes = {.tree = run->tree}};
    vector_each (file, run->compiled) {
        if (!may_be_generated(run, file))
            continue;
        const char *path = tree_disk_path(run->tree, &run->arena, file->path);
        const Recipe *recipe = recipes_find(&gathering.recipes, path);
        uint64_t root = recipe ? root_of(&gathering, recipe) : 0;
        if (root)
            mark_generated(run, file->path, file->text_hash, root);
        else if (!recipe && file_is_from_tablegen(path))
            front_warn(run, arena_format(&run->arena,
                                         "no build file tells which .td file %s was made from",
                                         file->path));
    }
    recipes_release(&gathering.recipes);
    vector_release(&gathering.roots);
    map_release(&gathering.root_by_recipe);
}
