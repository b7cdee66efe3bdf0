#include "facts/checkout.h"

#include "base/hash.h"
#include "base/path.h"

void checkout_release(Checkout *checkout)
{
    vector_release(&checkout->repositories);
    vector_release(&checkout->strays);
    checkout->is_dirty = false;
}

const char *checkout_commit(const Checkout *checkout)
{
    return checkout->repositories.count ? checkout->repositories.items[0].commit : NULL;
}

const Repository *checkout_repository_of(const Checkout *checkout, const char *index_path)
{
    const Repository *found = NULL;
    vector_each (repository, &checkout->repositories)
        if (!*repository->path || path_under(repository->path, index_path))
            found = repository;
    return found;
}

bool checkout_is_stray(const Checkout *checkout, const char *index_path)
{
    uint64_t key = hash_string(index_path);
    const Hashes *strays = &checkout->strays;
    return strays->count && bsearch(&key, strays->items, strays->count, sizeof key, compare_u64);
}

void checkout_join(Checkout *checkout, const Checkout *other)
{
    size_t count = checkout->repositories.count;
    bool is_same = count == other->repositories.count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = string_equal(checkout->repositories.items[i].commit,
                               other->repositories.items[i].commit);
    checkout->is_dirty |= other->is_dirty;
    vector_each (stray, &other->strays)
        vector_push(&checkout->strays, *stray);
    vector_sort_unique(&checkout->strays, compare_u64);
    if (!is_same)
        checkout_release(checkout);
}

void checkout_encode(const Checkout *checkout, Buffer *out)
{
    if (!checkout->repositories.count)
        return;
    wire_put_number(out, checkout->repositories.count);
    vector_each (repository, &checkout->repositories) {
        wire_put_string(out, repository->path);
        wire_put_string(out, repository->from_top);
        wire_put_string(out, repository->commit);
        wire_put_string(out, repository->forge_url);
    }
    wire_put_number(out, checkout->is_dirty);
    wire_put_hashes(out, &checkout->strays);
}

/* An index may be a stranger's. git gets the commit as an argument, and runs in the folder. */
static bool is_harmless(const Repository *repository)
{
    const char *path = repository->path;
    return *repository->commit &&
           !repository->commit[strspn(repository->commit, "0123456789abcdef")] &&
           !path_is_absolute(path) && !string_equal(path_name(path), "..") &&
           !string_starts_with(path, "../") && !strstr(path, "/../");
}

bool checkout_decode(Checkout *checkout, Slice bytes)
{
    *checkout = (Checkout){0};
    if (!bytes.length)
        return true;
    Reader reader = wire_reader(bytes);
    for (size_t count = wire_count(&reader); count > 0; count--) {
        Repository repository = {.path = wire_string(&reader)};
        repository.from_top = wire_string(&reader);
        repository.commit = wire_string(&reader);
        repository.forge_url = wire_string(&reader);
        if (!is_harmless(&repository))
            return false;
        vector_push(&checkout->repositories, repository);
    }
    checkout->is_dirty = wire_number(&reader);
    wire_hashes(&reader, &checkout->strays);
    return wire_done(&reader);
}
