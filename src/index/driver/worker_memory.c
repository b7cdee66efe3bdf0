#include "index/driver/worker_memory.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { PATH_BYTES = 64, MOST_READ = 65536 };

static uint64_t bytes_of_pages(uint64_t pages)
{
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* A cgroup without a limit says "max", or has no such file. */
static uint64_t read_limit(const char *path)
{
    Buffer text = {0};
    Error ignored;
    file_read(path, MOST_READ, &text, &ignored);
    uint64_t limit = strtoull(buffer_string(&text), NULL, 10);
    buffer_release(&text);
    return limit ? limit : UINT64_MAX;
}

/* A container may have its own cgroup mounted as the root, and still be told the host's path. The
 * way up then ends at the right file. */
static uint64_t lowest_limit(Arena *arena, const char *mount, const char *cgroup, const char *name)
{
    uint64_t limit = read_limit(arena_format(arena, "%s%s/%s", mount, cgroup, name));
    if (!path_is_absolute(cgroup) || string_equal(cgroup, "/"))
        return limit;
    uint64_t above = lowest_limit(arena, mount, path_folder(arena, cgroup), name);
    return MIN(limit, above);
}

uint64_t worker_memory_available(const char *top)
{
    /* Version 2 has lines such as "0::/a/b", and version 1 such as "4:memory:/a/b". Past
     * memory.high nothing is killed, but all is slowed down. */
    static const struct {
        const char *controller, *mount, *name;
    } kinds[] = {{"", "sys/fs/cgroup", "memory.max"},
                 {"", "sys/fs/cgroup", "memory.high"},
                 {"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes"}};
    uint64_t lowest = bytes_of_pages((uint64_t)sysconf(_SC_PHYS_PAGES));
    Arena arena = {0};
    Buffer text = {0};
    Error ignored; /* Then there are no cgroups. */
    file_read(path_join(&arena, top, "proc/self/cgroup"), MOST_READ, &text, &ignored);
    for (char *lines = arena_slice(&arena, buffer_slice(&text)); lines;) {
        char *cgroup = strsep(&lines, "\n");
        strsep(&cgroup, ":");
        for (char *controllers = strsep(&cgroup, ":"); cgroup && controllers;) {
            const char *controller = strsep(&controllers, ",");
            for (size_t i = 0; i < COUNT_OF(kinds); i++) {
                if (!string_equal(controller, kinds[i].controller))
                    continue;
                uint64_t limit = lowest_limit(&arena, path_join(&arena, top, kinds[i].mount),
                                              cgroup, kinds[i].name);
                lowest = MIN(lowest, limit);
            }
        }
    }
    buffer_release(&text);
    arena_release(&arena);
    return lowest;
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

static uint64_t own_bytes(pid_t process)
{
    enum { RESIDENT = 1, OF_FILES };
    Hashes numbers = {0};
    read_numbers(process, "statm", &numbers);
    uint64_t bytes = 0;
    if (numbers.count > OF_FILES && numbers.items[RESIDENT] > numbers.items[OF_FILES])
        bytes = bytes_of_pages(numbers.items[RESIDENT] - numbers.items[OF_FILES]);
    vector_release(&numbers);
    return bytes;
}

uint64_t worker_memory_of_driver(void)
{
    return own_bytes(getpid());
}

uint64_t worker_memory_used(pid_t process)
{
    uint64_t most = own_bytes(process);
    Hashes numbers = {0};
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
