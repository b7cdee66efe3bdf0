/* refscope-worker: answers the jobs that come on standard input until it is closed. It is a process
 * of its own so that a crash, a hang or a flood of memory in the compiler costs one unit. */
#include "index/front/clang/worker/extract.h"
#include "index/front/clang/worker/fallback.h"
#include "index/front/clang/worker/warm.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* The compiler recurses over expressions. Linux leaves the main thread 128 MB to grow into. */
static void enlarge_stack(void)
{
    const rlim_t wanted = (rlim_t)120 << 20;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = MIN(wanted, limit.rlim_max);
        setrlimit(RLIMIT_STACK, &limit);
    }
}

/* Each parse needs about as much as the last one freed, and fresh pages cost more than they save.
 */
static void keep_freed_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
#endif
}

int main(int argc, char **argv)
{
    if (argc != 2 || !string_equal(argv[1], REFSCOPE_VERSION)) {
        fputs("refscope-worker " REFSCOPE_VERSION
              " is run by `refscope index` of the same version\n",
              stderr);
        return 2;
    }
    umask(S_IRWXG | S_IRWXO); /* A prelude holds the text of its headers, private or not. */
    enlarge_stack();
    keep_freed_memory();
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    /* Whatever the compiler prints must not get among the replies. */
    int replies = dup(STDOUT_FILENO);
    if (replies < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return 2;

    /* With this first argument, a walk skips the prelude and shows instantiations. */
    CXIndex index = clang_createIndex(1, 0);
    Buffer request = {0};
    Buffer reply = {0};
    LoadedLayers loaded = {0};
    bool is_well = true;
    while (is_well && message_receive(STDIN_FILENO, &request)) {
        Job job;
        is_well = job_decode(&job, buffer_slice(&request));
        if (is_well && job.starts_warm)
            warm_serve(index, &job, STDIN_FILENO, replies);
        if (is_well) {
            extract_job(index, &job, &loaded, &reply);
            fallback_consider(index, &job, &reply);
        }
        is_well = is_well && message_send(replies, buffer_slice(&reply));
        job_release(&job);
        buffer_release(&reply);
    }
    buffer_release(&request);
    record_release(&loaded.record);
    clang_disposeIndex(index);
    return is_well ? 0 : 2;
}
