/* What is read for history. The input is taken as each of git's outputs, as a remote, as the record
 * of a checkout, as a mark with its text, and as C++ to sketch. */
#include "support/fuzz.h"

#include "facts/checkout.h"
#include "git/log.h"
#include "text/forge.h"
#include "text/lines.h"
#include "text/mark.h"
#include "text/sketch.h"

static void check_git(Slice input, Arena *arena)
{
    Slice texts[3];
    git_parse_files(input, COUNT_OF(texts), texts);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert(texts[i].length <= input.length);
    GitChanges changes = {0};
    git_parse_changes(input, arena, &changes);
    vector_each (change, &changes)
        assert(!change->old_id || git_is_hash(slice_of(change->old_id)));
    vector_release(&changes);
    GitBlame blame = {0};
    git_parse_blame(input, "a.c", arena, &blame);
    vector_each (run, &blame.runs)
        assert(run->commit < blame.commits.count);
    git_parse_log(input, arena, &blame.commits);
    vector_each (commit, &blame.commits)
        assert(git_is_hash(slice_of(commit->hash)) && commit->author && commit->date);
    git_blame_release(&blame);
}

static void check_remote(const char *remote, Arena *arena)
{
    Forge forge = forge_of_remote(arena, remote);
    if (!forge.name)
        return;
    assert(string_starts_with(forge.url, "http") && !strpbrk(forge.url, "@?#\"<"));
    assert(string_equal(forge_of_remote(arena, forge.url).url, forge.url));
}

static void check_marks(Slice input, Arena *arena)
{
    Slice text = input;
    const char *mark = arena_slice(arena, fuzz_take_until(&text, '\n'));
    Numbers starts = {0};
    lines_find(text, &starts);
    uint32_t lines = (uint32_t)starts.count - 1;
    assert(mark_find(text, mark) <= lines);
    assert(!lines || mark_find(text, mark_make(arena, text, lines)) == lines);
    vector_release(&starts);
}

static void check_sketch(Slice input, Arena *arena)
{
    Sketch sketch = {0};
    sketch_text(input, arena, &sketch);
    vector_each (item, &sketch)
        assert(item->offset < input.length && item->start < item->end && item->end <= input.length);
    vector_release(&sketch);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    Arena arena = {0};
    Checkout checkout;
    (void)checkout_decode(&checkout, input);
    checkout_release(&checkout);
    check_git(input, &arena);
    check_remote(arena_slice(&arena, input), &arena);
    check_marks(input, &arena);
    check_sketch(input, &arena);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.run = run};
