/* Gets TableGen's records for the generated files that the units read. Each such file is given the
 * id of its root, and each root's file the records, which are cached by all that went into them.
 * Every shard does this for its own units, and linking drops the repeats. */
#include "index/driver/run.h"

#include "base/path.h"
#include "facts/records.h"
#include "index/front/tablegen/run.h"
#include "index/front/tablegen/tablegen.h"
#include "text/terminal.h"

typedef struct {
    Run *run;
    unsigned timeout_seconds;
    TablegenProgram program; /* its path is NULL if it cannot be run */
    Recipes recipes;
    Hashes roots; /* their ids; 0 for one that gave no records */
    Map root_by_recipe;
} Gathering;

/* Gives the fragment, or 0 after a warning. */
static uint64_t extract(Gathering *gathering, const Recipe *recipe, uint64_t root,
                        const RecordSource *sources, size_t count)
{
    Run *run = gathering->run;
    Facts facts = {0};
    Error error;
    uint64_t fragment = 0;
    RecordParser *parser = records_start(root, sources, count, &facts);
    if (tablegen_run(&gathering->program, recipe, gathering->timeout_seconds, parser, &error) &&
        records_finish(parser, &error))
        fragment = inventory_store_facts(&run->inventory, &facts);
    else
        terminal_say("warning: %s gave no records for %s: %s", run->options->tablegen,
                     sources[0].path, error.message);
    records_destroy(parser);
    facts_release(&facts);
    return fragment;
}

static Words copy_words(Arena *arena, const Strings *strings)
{
    const char **items = (const char **)arena_allocate(arena, strings->count, sizeof *items);
    for (size_t i = 0; i < strings->count; i++)
        items[i] = arena_string(arena, strings->items[i]);
    return (Words){items, strings->count};
}

/* The id names no place on disk, so it survives edits and a move of the checkout. */
static uint64_t add_sources(Gathering *gathering, const Recipe *recipe, const RootSources *read)
{
    Run *run = gathering->run;
    RecordSource *sources = arena_allocate(&run->arena, read->files.count, sizeof *sources);
    uint64_t root = hash_add_strings(0, recipe->macros.items, recipe->macros.count);
    const char *withheld = NULL;
    uint64_t content = hash_add_number(gathering->program.hash, RECORDS_VERSION);
    for (size_t i = 0; i < read->files.count; i++) {
        const RootSource *file = &read->files.items[i];
        const char *path = tree_index_path(&run->compdb.tree, &run->arena, file->path);
        sources[i] = (RecordSource){arena_string(&run->arena, path), file->text};
        /* An include under a false conditional may name any file, which TableGen never reads. */
        if (is_tablegen_file(path))
            inventory_add_file(&run->inventory, path, FILE_TEXT);
        if (privacy_of_file(&run->privacy, path))
            withheld = path;
        root = hash_add_string(root, path);
        content = hash_add_slice(content, file->text);
    }
    vector_push(&run->description_roots,
                (DescriptionRoot){sources[0].path, copy_words(&run->arena, &recipe->folders),
                                  copy_words(&run->arena, &recipe->macros)});
    if (withheld)
        terminal_say("warning: the records of %s are left out, as the text of %s is withheld",
                     sources[0].path, withheld);
    if (withheld || !gathering->program.path)
        return 0;
    uint64_t key = hash_add_number(hash_add_string(content, gathering->program.path), root);
    key = hash_add_strings(key, recipe->folders.items, recipe->folders.count);
    uint64_t fragment = cache_get_hash(run->cache, key);
    if (!fragment) {
        fragment = extract(gathering, recipe, root, sources, read->files.count);
        if (!fragment)
            return 0;
        cache_put_hash(run->cache, key, fragment);
    }
    vector_push(&run->inventory.manifests, key);
    inventory_add_fragment(&run->inventory, sources[0].path, hash_slice(sources[0].text), fragment);
    return root;
}

static uint64_t root_of(Gathering *gathering, const Recipe *recipe)
{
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
        terminal_say("warning: TableGen is not run on %s: %s", recipe->file, read.refusal);
    else if (read.files.count > 0)
        root = add_sources(gathering, recipe, &read);
    else
        terminal_say("warning: the build runs TableGen on %s, which cannot be read", recipe->file);
    root_sources_release(&read);
    vector_push(&gathering->roots, root);
    return root;
}

static void mark_generated(Run *run, const char *path, uint64_t text_hash, uint64_t root)
{
    Buffer id = {0};
    Facts facts = {0};
    wire_put_hash(&id, root);
    vector_push(&facts.attachments, (Attachment){.kind = ATTACHMENT_RECORDS,
                                                 .key = records_key_of_outputs(root),
                                                 .bytes = buffer_slice(&id)});
    inventory_add_fragment(&run->inventory, path, text_hash,
                           inventory_store_facts(&run->inventory, &facts));
    facts_release(&facts);
    buffer_release(&id);
}

/* It spares a look into each of the tree's ordinary files. */
static bool may_be_generated(const Run *run, const InventoryFile *file)
{
    static const char *const ordinary[] = {".h", ".hpp", ".c", ".cc", ".cpp", ""};
    return file->role == FILE_COMPILED && tree_holds(file->path) &&
           (tree_is_built(&run->compdb.tree, file->path) ||
            !slice_is_one_of(slice_of(path_extension(file->path)), ordinary, COUNT_OF(ordinary)));
}

static void give_hint(Run *run)
{
    vector_each (file, &run->inventory.files) {
        if (may_be_generated(run, file) &&
            file_is_from_tablegen(tree_disk_path(&run->compdb.tree, &run->arena, file->path))) {
            terminal_say("note: TableGen made some of these files. With --tablegen llvm-tblgen, "
                         "they lead back to their records.");
            return;
        }
    }
}

void records_add(Run *run, unsigned timeout_seconds)
{
    if (!run->options->tablegen) {
        give_hint(run);
        return;
    }
    Gathering gathering = {
        .run = run, .timeout_seconds = timeout_seconds, .recipes = {.tree = &run->compdb.tree}};
    Error error;
    if (!tablegen_find_program(&run->arena, run->options->tablegen, &gathering.program, &error)) {
        terminal_say("warning: TableGen's records are left out: %s", error.message);
        gathering.program.path = NULL;
    }
    for (size_t i = 0, count = run->inventory.files.count; i < count; i++) {
        InventoryFile file = run->inventory.files.items[i];
        if (!may_be_generated(run, &file))
            continue;
        const char *path = tree_disk_path(&run->compdb.tree, &run->arena, file.path);
        const Recipe *recipe = recipes_find(&gathering.recipes, path);
        uint64_t root = recipe ? root_of(&gathering, recipe) : 0;
        if (root)
            mark_generated(run, file.path, file.text_hash, root);
        else if (!recipe && file_is_from_tablegen(path))
            terminal_say("warning: no build file tells which .td file %s was made from", file.path);
    }
    recipes_release(&gathering.recipes);
    vector_release(&gathering.roots);
    map_release(&gathering.root_by_recipe);
}
