/* What a layer of a prelude is made of. */
#ifndef REFSCOPE_INDEX_PRELUDE_PLAN_RECIPE_H
#define REFSCOPE_INDEX_PRELUDE_PLAN_RECIPE_H

#include "base/buffer.h"
#include "base/memory.h"

enum { RECIPE_LISTS = 5 };

/* It owns the lists, and borrows their strings. */
typedef union {
    struct {
        Strings macros;   /* -D and -U words */
        Strings includes; /* -I and -iquote words */
        Strings lines;    /* each an #include or an #import */
        Strings
            varying; /* the names that its headers may see other macros for: see preproc/vary.c */
        /* For those of them that only units define: a macro to read the headers with, as it would
         * follow #define. */
        Strings stand_ins;
    };
    Strings lists[RECIPE_LISTS];
} LayerRecipe;

void recipe_release(LayerRecipe *recipe);
uint64_t recipe_hash(uint64_t hash, const LayerRecipe *recipe);
/* Appends the text to compile. It leaves no stand-in defined. */
void recipe_write(const LayerRecipe *recipe, Buffer *out);
/* Takes the lines with these indexes out of their places, and puts them last or drops them. */
void recipe_put_off(LayerRecipe *recipe, const Numbers *lines, bool drops);

#endif
