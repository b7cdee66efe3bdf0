/* Tells which names unread C declares as locals, parameters or labels. Those have no tags, and a
 * large tree has a global `dev` or `ret` somewhere, to which they must not lead.
 *
 * The answer holds for the whole file, since a file seldom uses a global that it also hides. */
#include "query/names/internal.h"

enum { LARGEST_FILE_READ = 1 << 20 };

static void find_locals(Query *query, const StoredFile *file, Slice text)
{
    WordList declared = {0};
    words_scan_declared(text, &declared);
    vector_each (word, &declared)
        if (word_is_a_use(query, file, word))
            map_add(&query->local_names, hash_slice(word->name));
    vector_release(&declared);
}

bool word_is_a_local(Query *query, const StoredFile *file, const Word *word)
{
    if (word->kind != WORD_PLAIN || word->is_called)
        return false;
    if (query->file_of_local_names != file) {
        query->file_of_local_names = file;
        map_release(&query->local_names);
        Buffer text = {0};
        if (file->size <= LARGEST_FILE_READ && scanned_syntax(query, file) == SYNTAX_C)
            add_file_text(query, file, 0, file->size, &text);
        find_locals(query, file, buffer_slice(&text));
        buffer_release(&text);
    }
    return map_has(&query->local_names, hash_slice(word->name));
}
