/* Remembers git's answers for a server. What is asked by a commit's hash hardly ever changes, but
 * it can, as when a shallow clone is deepened. So an answer is kept for some minutes. */
#include "git/run.h"

#include "base/clock.h"

enum { MOST_BYTES = 64 << 20, MOST_ANSWERS = 4096, KEPT_SECONDS = 600 };

typedef struct {
    uint64_t key;
    double time;
    bool was_late;
    Buffer output;
} Remembered;

struct GitMemory {
    pthread_mutex_t lock;       /* guards the rest */
    VECTOR(Remembered) answers; /* the oldest first */
    size_t bytes;
};

GitMemory *git_memory_open(void)
{
    GitMemory *memory = memory_allocate(1, sizeof *memory);
    pthread_mutex_init(&memory->lock, NULL);
    return memory;
}

void git_memory_close(GitMemory *memory)
{
    if (!memory)
        return;
    vector_each (answer, &memory->answers)
        buffer_release(&answer->output);
    vector_release(&memory->answers);
    pthread_mutex_destroy(&memory->lock);
    free(memory);
}

static void forget_oldest(GitMemory *memory)
{
    double now = clock_wall();
    size_t count = memory->answers.count;
    Remembered *first_kept = memory->answers.items;
    for (; count && (memory->bytes > MOST_BYTES || count > MOST_ANSWERS ||
                     now - first_kept->time > (double)KEPT_SECONDS);
         count--, first_kept++) {
        memory->bytes -= first_kept->output.length;
        buffer_release(&first_kept->output);
    }
    if (count < memory->answers.count)
        vector_keep_if(answer, &memory->answers, answer >= first_kept);
}

bool git_memory_recall(GitMemory *memory, uint64_t key, ProcessResult *result)
{
    bool is_known = false;
    pthread_mutex_lock(&memory->lock);
    forget_oldest(memory);
    vector_each (answer, &memory->answers)
        if (answer->key == key && !is_known) {
            *result = (ProcessResult){.was_late = answer->was_late};
            buffer_add_slice(&result->output, buffer_slice(&answer->output));
            is_known = true;
        }
    pthread_mutex_unlock(&memory->lock);
    return is_known;
}

void git_memory_keep(GitMemory *memory, uint64_t key, const ProcessResult *result)
{
    if (result->output.length > MOST_BYTES / 4)
        return;
    Remembered answer = {.key = key, .time = clock_wall(), .was_late = result->was_late};
    buffer_add_slice(&answer.output, buffer_slice(&result->output));
    pthread_mutex_lock(&memory->lock);
    vector_push(&memory->answers, answer);
    memory->bytes += answer.output.length;
    forget_oldest(memory);
    pthread_mutex_unlock(&memory->lock);
}
