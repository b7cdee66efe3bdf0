/* The questions about the index as a whole: what it holds, how its units fared, and whether it is
 * sound. */
#include "query/core/internal.h"

#include "store/verify.h"

static const UnitTrouble *list_troubles(Query *query, const StoredUnits *units, UnitOutcome outcome,
                                        size_t *count)
{
    UnitTrouble *troubles = arena_allocate(&query->answers, units->count, sizeof *troubles);
    vector_each (unit, units)
        if (!unit->is_guessed && unit->outcome == outcome &&
            (outcome != UNIT_CLEAN || unit_was_read_as_clang(unit)))
            troubles[(*count)++] = (UnitTrouble){unit->path, unit->reason};
    return troubles;
}

bool query_status(Query *query, IndexStatus *status, Error *error)
{
    const StoreMeta *meta = store_meta(query->store);
    *status = (IndexStatus){
        .clang_version = meta->clang_version,
        .commit = checkout_commit(&meta->checkout),
        .is_dirty = meta->checkout.is_dirty,
        .files = meta->files,
        .symbols = meta->symbols,
        .occurrences = meta->occurrences,
        .units = meta->units,
        .parsed = meta->parsed,
        .shared = meta->shared,
    };
    StoredUnits units = {0};
    STORE_READ(query, store_units, &query->answers, &units);
    status->failed = list_troubles(query, &units, UNIT_FAILED, &status->failed_count);
    status->with_errors =
        list_troubles(query, &units, UNIT_WITH_ERRORS, &status->with_errors_count);
    status->read_as_clang = list_troubles(query, &units, UNIT_CLEAN, &status->read_as_clang_count);
    status->skipped = list_troubles(query, &units, UNIT_SKIPPED, &status->skipped_count);
    status->excluded = list_troubles(query, &units, UNIT_EXCLUDED, &status->excluded_count);
    vector_each (unit, &units) {
        status->guessed += unit->is_guessed;
        status->guessed_cleanly += unit->is_guessed && unit->outcome == UNIT_CLEAN;
    }
    vector_release(&units);
    return query_check(query, error);
}

bool query_count_code(Query *query, IndexStatus *status, Error *error)
{
    STORE_READ(query, store_coverage, &status->coverage);
    return query_check(query, error);
}

bool query_verify(Query *query, Error *error)
{
    return store_verify(query->store, error);
}
