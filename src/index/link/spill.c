/* Going over the budget appends every partition to one file, and remembers where. */
#include "index/link/spill.h"

#include "base/file.h"
#include "store/store.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    uint64_t offset;
    size_t length;
} Extent;

typedef struct {
    Buffer bytes;
    VECTOR(Extent) spilled;
} Partition;

struct Spill {
    const char *folder;
    size_t budget, held;
    int descriptor; /* -1 until it is needed */
    uint64_t size;
    VECTOR(Partition) partitions;
};

Spill *spill_open(const char *folder, size_t partition_count, size_t budget)
{
    Spill *spill = memory_allocate(1, sizeof *spill);
    *spill = (Spill){.folder = folder, .budget = budget, .descriptor = -1};
    vector_fill(&spill->partitions, partition_count, (Partition){0});
    return spill;
}

void spill_close(Spill *spill)
{
    vector_each (partition, &spill->partitions) {
        buffer_release(&partition->bytes);
        vector_release(&partition->spilled);
    }
    vector_release(&spill->partitions);
    if (spill->descriptor >= 0)
        close(spill->descriptor);
    free(spill);
}

void spill_add(Spill *spill, size_t partition, Slice record)
{
    buffer_add_slice(&spill->partitions.items[partition].bytes, record);
    spill->held += record.length;
}

/* The file loses its name at once, so it goes when the process does. */
static int open_file(const char *folder)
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

static bool write_partition(Spill *spill, Partition *partition)
{
    Slice bytes = buffer_slice(&partition->bytes);
    if (bytes.length == 0)
        return true;
    if (!file_write_all(spill->descriptor, bytes))
        return false;
    vector_push(&partition->spilled, (Extent){spill->size, bytes.length});
    spill->size += bytes.length;
    buffer_release(&partition->bytes);
    return true;
}

bool spill_keep_budget(Spill *spill, Error *error)
{
    if (spill->held <= spill->budget)
        return true;
    if (spill->descriptor < 0)
        spill->descriptor = open_file(spill->folder);
    vector_each (partition, &spill->partitions)
        if (spill->descriptor < 0 || !write_partition(spill, partition))
            return error_set_system(error, "cannot write a temporary file in %s", spill->folder);
    spill->held = 0;
    return true;
}

bool spill_take(Spill *spill, size_t partition, Buffer *records, Error *error)
{
    Partition *taken = &spill->partitions.items[partition];
    buffer_set_length(records, 0);
    vector_each (extent, &taken->spilled)
        if (!file_read_at(spill->descriptor, extent->offset, extent->length, records))
            return error_set_system(error, "cannot read a temporary file in %s", spill->folder);
    buffer_add_slice(records, buffer_slice(&taken->bytes));
    spill->held -= taken->bytes.length;
    buffer_release(&taken->bytes);
    vector_release(&taken->spilled);
    return true;
}
