/* What Linux tells, and can be told, about the memory of a worker. */
#ifndef REFSCOPE_INDEX_DRIVER_WORKER_MEMORY_H
#define REFSCOPE_INDEX_DRIVER_WORKER_MEMORY_H

#include <stdint.h>
#include <sys/types.h>

/* The machine's memory in bytes, or the limit of this process's cgroup or of one above it, if that
 * is lower. `top` stands for "/", so that tests can lay out their own /proc and /sys. */
uint64_t worker_memory_available(const char *top);
/* What this process alone holds beyond mapped files. */
uint64_t worker_memory_of_driver(void);
/* The most bytes that the process, or any below it, holds beyond mapped files. 0 without /proc. */
uint64_t worker_memory_used(pid_t process);
/* When the system runs out of memory, it is to end this process before any other. */
void worker_memory_sacrifice_first(pid_t process);

#endif
