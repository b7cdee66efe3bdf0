#include "index/driver/listing.h"

#include <pthread.h>

struct TreeListing {
    FilesRequest request;
    pthread_t thread;
    bool has_thread, is_listed;
    Arena arena;
    Strings paths, notes;
    ListedStamps stamps;
    Error failure;
};

static void *list(void *argument)
{
    TreeListing *listing = argument;
    listing->is_listed =
        files_list(&listing->request, &listing->arena, &listing->paths, &listing->failure);
    return NULL;
}

TreeListing *listing_start(FilesRequest request, bool may_use_thread)
{
    TreeListing *listing = memory_allocate(1, sizeof *listing);
    listing->request = request;
    listing->request.notes = &listing->notes;
    listing->request.stamps = &listing->stamps;
    listing->has_thread =
        may_use_thread && pthread_create(&listing->thread, NULL, list, listing) == 0;
    if (!listing->has_thread)
        list(listing);
    return listing;
}

static void move_strings(Run *run, Strings *from, Strings *to)
{
    vector_each (string, from)
        vector_push(to, arena_string(&run->arena, *string));
    vector_release(from);
}

bool listing_finish(TreeListing *listing, Run *run, Error *error)
{
    if (!listing)
        return true;
    if (listing->has_thread)
        pthread_join(listing->thread, NULL);
    bool is_listed = listing->is_listed || error_set(error, "%s", listing->failure.message);
    move_strings(run, &listing->paths, &run->text_files);
    move_strings(run, &listing->notes, &run->notes);
    disk_take_listed_stamps(&run->disk, &listing->stamps);
    vector_release(&listing->stamps);
    arena_release(&listing->arena);
    free(listing);
    return is_listed;
}
