/* Works out a file's rows of the table macro_step, and reads and verifies that table. */
#include "store/macro_steps.h"

#include "base/hash.h"
#include "base/sort.h"
#include "store/chunk.h"
#include "store/handle.h"

static bool has_definition_at(const Facts *facts, uint32_t offset)
{
    for (size_t at =
             vector_lower_bound(&facts->occurrences, &offset, compare_occurrence_with_offset);
         at < facts->occurrences.count && facts->occurrences.items[at].offset == offset; at++)
        if (facts->occurrences.items[at].roles & ROLE_DEFINITION)
            return true;
    return false;
}

void file_steps_find(const StoredFile *file, Slice text, const Facts *facts, Arena *arena,
                     StoredSteps *steps)
{
    MacroSteps found = {0};
    Map seen = {0};
    pastes_scan_macros(syntax_of(file->path, text), text, arena, &found);
    vector_each (step, &found) {
        bool is_active = has_definition_at(facts, step->macro_offset);
        const char *const parts[] = {step->macro, step->callee, step->text};
        if (map_add(&seen, hash_add_strings(is_active, parts, COUNT_OF(parts))))
            vector_push(steps,
                        (StoredStep){step->macro, step->callee, step->text, file->role, is_active});
    }
    map_release(&seen);
    vector_release(&found);
}

bool store_macro_steps(Store *store, const char *callee, Arena *arena, StoredSteps *steps,
                       Error *error)
{
    if (!store->meta.has_names)
        return true;
    Statement select =
        sql_start(store->database, "SELECT DISTINCT macro, text, role, active FROM"
                                   " macro_step WHERE callee = ? ORDER BY 1, 2, 3, 4");
    sql_bind_string(&select, callee);
    while (sql_next_row(&select)) {
        StoredStep step = {.callee = callee, .macro = arena_string(arena, sql_string(&select))};
        step.text = arena_string(arena, sql_string(&select));
        step.role = (FileRole)sql_index(&select, FILE_ROLE_COUNT);
        step.is_active = sql_index(&select, 2);
        vector_push(steps, step);
    }
    sql_finish(&select);
    return sql_check(store->database, error);
}

size_t store_verify_steps(Store *store, const StoredFile *file, Slice text, const Facts *facts)
{
    Arena arena = {0};
    StoredSteps steps = {0};
    if (store->meta.has_names && !file->withheld)
        file_steps_find(file, text, facts, &arena, &steps);
    for (uint32_t i = 0; i < steps.count; i++) {
        const StoredStep *step = &steps.items[i];
        Statement select =
            sql_start(store->database,
                      "SELECT callee, macro, text, role, active FROM macro_step WHERE id = ?");
        sql_bind_number(&select, chunk_key(file->id, i));
        if (!sql_next_row(&select) || !string_equal(sql_string(&select), step->callee) ||
            !string_equal(sql_string(&select), step->macro) ||
            !string_equal(sql_string(&select), step->text) || sql_number(&select) != step->role ||
            sql_number(&select) != step->is_active)
            sql_report_damage(store->database, "the steps of macros do not fit the text");
        sql_finish(&select);
    }
    size_t count = steps.count;
    vector_release(&steps);
    arena_release(&arena);
    return count;
}
