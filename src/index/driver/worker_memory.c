#include "index/driver/worker_memory.h"

#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { PATH_BYTES = 64, MOST_READ = 4096 };

static uint64_t bytes_of_pages(uint64_t pages)
{
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t worker_memory_of_machine(void)
{
    return bytes_of_pages((uint64_t)sysconf(_SC_PHYS_PAGES));
}

static void read_numbers(pid_t process, const char *name, Hashes *numbers)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", process, process, name);
    Buffer text = {0};
    Error ignored; /* The process may have ended. */
    file_read(path, MOST_READ, &text, &ignored);
    char *end = NULL;
    numbers->count = 0;
    for (const char *at = buffer_string(&text);; at = end) {
        uint64_t number = strtoull(at, &end, 10);
        if (end == at)
            break;
        vector_push(numbers, number);
    }
    buffer_release(&text);
}

uint64_t worker_memory_used(pid_t process)
{
    enum { RESIDENT = 1, OF_FILES };
    Hashes numbers = {0};
    read_numbers(process, "statm", &numbers);
    uint64_t most = 0;
    if (numbers.count > OF_FILES && numbers.items[RESIDENT] > numbers.items[OF_FILES])
        most = bytes_of_pages(numbers.items[RESIDENT] - numbers.items[OF_FILES]);
    read_numbers(process, "children", &numbers);
    vector_each (child, &numbers) {
        uint64_t bytes = worker_memory_used((pid_t)*child);
        most = MAX(most, bytes);
    }
    vector_release(&numbers);
    return most;
}

void worker_memory_sacrifice_first(pid_t process)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/oom_score_adj", process);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        file_write_all(descriptor, slice_of("1000"));
        close(descriptor);
    }
}
