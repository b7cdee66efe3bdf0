/* Postings fall into partitions by the top bits of their symbol. Ids are hashes, so the partitions
 * are even, and each is small enough to sort in memory. A spill appends every partition to one
 * file, and remembers where. */
#include "index/link/postings.h"

#include "base/file.h"
#include "base/sort.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PARTITION_BITS = 10, PARTITION_COUNT = 1 << PARTITION_BITS };

typedef struct {
    uint64_t offset;
    size_t length;
} Extent;

typedef struct {
    Buffer bytes;
    VECTOR(Extent) spilled;
} Partition;

typedef VECTOR(Posting) PostingList;

struct Postings {
    const char *folder;
    size_t budget, held;
    int spill; /* -1 until it is needed */
    uint64_t spill_size;
    Partition partitions[PARTITION_COUNT];
};

Postings *postings_open(const char *folder, size_t budget)
{
    Postings *postings = memory_allocate(1, sizeof *postings);
    postings->folder = folder;
    postings->budget = budget;
    postings->spill = -1;
    return postings;
}

void postings_close(Postings *postings)
{
    for (size_t i = 0; i < PARTITION_COUNT; i++) {
        buffer_release(&postings->partitions[i].bytes);
        vector_release(&postings->partitions[i].spilled);
    }
    if (postings->spill >= 0)
        close(postings->spill);
    free(postings);
}

void postings_add(Postings *postings, const Posting *posting)
{
    size_t partition = draft_symbol_rank(posting->symbol) >> (64 - PARTITION_BITS);
    Buffer *bytes = &postings->partitions[partition].bytes;
    size_t before = bytes->length;
    wire_put_hash(bytes, posting->symbol);
    wire_put_number(bytes, posting->file);
    wire_put_slice(bytes, posting->entry);
    if (posting->entry.length) {
        wire_put_string(bytes, posting->name);
        wire_put_string(bytes, posting->qualified);
    }
    postings->held += bytes->length - before;
}

/* The file loses its name at once, so it goes when the process does. */
static int open_spill(const char *folder)
{
    Buffer path = {0};
    buffer_format(&path, "%s/" STORE_FILE_NAME ".spill", folder);
    unlink(buffer_string(&path));
    int descriptor = open(buffer_string(&path), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        unlink(buffer_string(&path));
    buffer_release(&path);
    return descriptor;
}

static bool spill_partition(Postings *postings, Partition *partition)
{
    Slice bytes = buffer_slice(&partition->bytes);
    if (bytes.length == 0)
        return true;
    if (!file_write_all(postings->spill, bytes))
        return false;
    vector_push(&partition->spilled, (Extent){postings->spill_size, bytes.length});
    postings->spill_size += bytes.length;
    buffer_set_length(&partition->bytes, 0);
    return true;
}

bool postings_keep_budget(Postings *postings, Error *error)
{
    if (postings->held <= postings->budget)
        return true;
    if (postings->spill < 0)
        postings->spill = open_spill(postings->folder);
    for (size_t i = 0; i < PARTITION_COUNT; i++)
        if (postings->spill < 0 || !spill_partition(postings, &postings->partitions[i]))
            return error_set_system(error, "cannot write a temporary file in %s", postings->folder);
    postings->held = 0;
    return true;
}

static bool read_extent(int descriptor, Extent extent, Buffer *out)
{
    while (extent.length) {
        ssize_t got = pread(descriptor, buffer_reserve(out, extent.length), extent.length,
                            (off_t)extent.offset);
        if (got == 0)
            errno = EIO;
        if (got <= 0 && errno != EINTR)
            return false;
        size_t length = got > 0 ? (size_t)got : 0;
        buffer_set_length(out, out->length + length);
        extent = (Extent){extent.offset + length, extent.length - length};
    }
    return true;
}

/* Replaces `list` with postings that point into `bytes`. */
static bool decode_postings(Slice bytes, PostingList *list)
{
    list->count = 0;
    Reader reader = wire_reader(bytes);
    while (reader.at < reader.end) {
        Posting posting = {.symbol = wire_hash(&reader)};
        posting.file = wire_u32(&reader);
        posting.entry = wire_slice(&reader);
        if (posting.entry.length) {
            posting.name = wire_string(&reader);
            posting.qualified = wire_string(&reader);
        }
        vector_push(list, posting);
    }
    return wire_done(&reader);
}

/* Within a partition the top bit is the same, so ids order as their ranks do. */
static inline int compare_postings(const void *left, const void *right)
{
    const Posting *a = left;
    const Posting *b = right;
    return a->symbol != b->symbol ? COMPARE(a->symbol, b->symbol) : COMPARE(a->file, b->file);
}

static bool apply_partition(Postings *postings, Partition *partition, PostingList *list,
                            Draft *draft, Error *error)
{
    vector_each (extent, &partition->spilled)
        if (!read_extent(postings->spill, *extent, &partition->bytes))
            return error_set_system(error, "cannot read a temporary file in %s", postings->folder);
    if (!decode_postings(buffer_slice(&partition->bytes), list))
        return error_set(error, "a temporary file in %s was damaged", postings->folder);
    vector_merge_sort(list, compare_postings);
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && list->items[end].symbol == list->items[first].symbol)
            end++;
        draft_change_symbol(draft, &list->items[first], end - first);
    }
    buffer_release(&partition->bytes);
    return draft_check(draft, error);
}

bool postings_apply(Postings *postings, Draft *draft, Error *error)
{
    PostingList list = {0};
    bool done = true;
    for (size_t i = 0; done && i < PARTITION_COUNT; i++)
        done = apply_partition(postings, &postings->partitions[i], &list, draft, error);
    vector_release(&list);
    return done;
}
