#include "store/mentions.h"

#include "store/handle.h"

static int compare_mentions(const void *left_item, const void *right_item)
{
    const Mention *left = &((const NamedMention *)left_item)->mention;
    const Mention *right = &((const NamedMention *)right_item)->mention;
    return left->file == right->file ? COMPARE(left->line, right->line)
                                     : strcmp(left->file->path, right->file->path);
}

bool store_all_mentions(Store *store, Arena *arena, NamedMentions *mentions, Error *error)
{
    /* A word's mentions are kept with the open macro of that name. */
    Strings names = {0};
    Statement select = sql_start(store->database, "SELECT name FROM symbol"
                                                  " WHERE kind = ? AND flags & ?");
    sql_bind_number(&select, KIND_MACRO);
    sql_bind_number(&select, SYMBOL_OPEN);
    while (sql_next_row(&select))
        vector_push(&names, arena_string(arena, sql_string(&select)));
    sql_finish(&select);

    size_t first = mentions->count;
    Mentions found = {0};
    bool ok = sql_check(store->database, error);
    vector_each (name, &names) {
        found.count = 0;
        ok = ok && store_mentions(store, *name, &found, error);
        vector_each (mention, &found)
            vector_push(mentions, (NamedMention){*name, *mention});
    }
    vector_sort_from(mentions, first, compare_mentions);
    vector_release(&found);
    vector_release(&names);
    return ok;
}
