#include "index/prelude/plan/recipe.h"

#include "base/hash.h"

void recipe_release(LayerRecipe *recipe)
{
    for (size_t i = 0; i < RECIPE_LISTS; i++)
        vector_release(&recipe->lists[i]);
}

uint64_t recipe_hash(uint64_t hash, const LayerRecipe *recipe)
{
    for (size_t i = 0; i < RECIPE_LISTS; i++)
        hash = hash_add_strings(hash + i, recipe->lists[i].items, recipe->lists[i].count);
    return hash;
}

void recipe_write(const LayerRecipe *recipe, Buffer *out)
{
    vector_each (stand_in, &recipe->stand_ins)
        buffer_format(out, "#define %s\n", *stand_in);
    vector_each (line, &recipe->lines)
        buffer_format(out, "%s\n", *line);
    vector_each (stand_in, &recipe->stand_ins)
        buffer_format(out, "#undef %.*s\n", (int)strcspn(*stand_in, " ("), *stand_in);
}

void recipe_put_off(LayerRecipe *recipe, const Numbers *lines, bool drops)
{
    size_t count = recipe->lines.count;
    vector_each (index, lines) {
        const char *line = *index < count ? recipe->lines.items[*index] : NULL;
        if (!line)
            continue;
        recipe->lines.items[*index] = NULL;
        if (!drops)
            vector_push(&recipe->lines, line);
    }
    vector_keep_if(line, &recipe->lines, *line != NULL);
}
