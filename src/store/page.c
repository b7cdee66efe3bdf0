#include "store/page.h"

#include "base/hash.h"
#include "base/map.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { RUN_PAGE = 1, SEAL_AT = PAGE_BYTES - SEAL_BYTES, RUN_AT = SEAL_AT - RUN_RECORD_BYTES };

static uint64_t get_word(const unsigned char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static void put_word(unsigned char *bytes, uint64_t word)
{
    memcpy(bytes, &(uint64_t){htole64(word)}, sizeof word);
}

static uint64_t seal_of(const unsigned char *page, uint64_t number)
{
    return hash_add_slice(number, (Slice){(const char *)page, SEAL_AT});
}

/* The page that holds the checksum cannot count in it. */
static uint64_t add_to_checksum(uint64_t checksum, const unsigned char *page, uint64_t number)
{
    return number == RUN_PAGE ? checksum : hash_add_number(checksum, get_word(page + SEAL_AT));
}

static PageState read_bytes(int descriptor, uint64_t number, unsigned char *page)
{
    for (size_t length = 0; length < PAGE_BYTES;) {
        ssize_t got = pread(descriptor, page + length, PAGE_BYTES - length,
                            (off_t)((number * PAGE_BYTES) + length));
        if (got == 0)
            return length ? PAGE_DAMAGED : PAGE_MISSING;
        if (got < 0 && errno != EINTR)
            return PAGE_UNREADABLE;
        length += got > 0 ? (size_t)got : 0;
    }
    return PAGE_SOUND;
}

/* A read may overlap with page_write_run and see half of it, so that page gets more tries. */
PageState page_read(int descriptor, uint64_t number, unsigned char *page)
{
    for (int tries = number == RUN_PAGE ? 3 : 1; tries; tries--) {
        PageState state = read_bytes(descriptor, number, page);
        if (state != PAGE_SOUND || get_word(page + SEAL_AT) == seal_of(page, number))
            return state;
    }
    return PAGE_DAMAGED;
}

PageState page_read_run(int descriptor, RunRecord *run)
{
    unsigned char page[PAGE_BYTES];
    PageState state = page_read(descriptor, RUN_PAGE, page);
    if (state == PAGE_SOUND) {
        uint64_t figures = get_word(page + RUN_AT);
        *run = (RunRecord){(uint32_t)(figures >> 32), (uint32_t)figures,
                           get_word(page + RUN_AT + sizeof figures)};
    }
    return state;
}

PageState page_read_all(int descriptor, uint64_t *count, uint64_t *checksum)
{
    unsigned char page[PAGE_BYTES];
    PageState state;
    *checksum = 0;
    for (*count = 0; (state = page_read(descriptor, *count, page)) == PAGE_SOUND; ++*count)
        *checksum = add_to_checksum(*checksum, page, *count);
    return state;
}

/* Writes the page's bytes from `start` on. */
static bool write_end(int descriptor, uint64_t number, const unsigned char *page, size_t start)
{
    size_t length = PAGE_BYTES - start;
    errno = ENOSPC; /* which a short write does not set */
    return pwrite(descriptor, page + start, length, (off_t)((number * PAGE_BYTES) + start)) ==
           (ssize_t)length;
}

static bool write_run(int descriptor, RunRecord run)
{
    unsigned char page[PAGE_BYTES];
    if (read_bytes(descriptor, RUN_PAGE, page) != PAGE_SOUND)
        return false;
    put_word(page + RUN_AT, map_pair(run.parsed, run.shared));
    put_word(page + RUN_AT + sizeof(uint64_t), run.checksum);
    put_word(page + SEAL_AT, seal_of(page, RUN_PAGE));
    return write_end(descriptor, RUN_PAGE, page, RUN_AT);
}

/* A seal that still holds is left alone, so that a copy goes on sharing that page's blocks. */
static bool seal_all(int descriptor, RunRecord run)
{
    unsigned char page[PAGE_BYTES];
    PageState state;
    run.checksum = 0;
    for (uint64_t number = 0; (state = read_bytes(descriptor, number, page)) == PAGE_SOUND;
         number++) {
        uint64_t seal = seal_of(page, number);
        bool holds = get_word(page + SEAL_AT) == seal;
        put_word(page + SEAL_AT, seal);
        if (!holds && !write_end(descriptor, number, page, SEAL_AT))
            return false;
        run.checksum = add_to_checksum(run.checksum, page, number);
    }
    return state == PAGE_MISSING && write_run(descriptor, run);
}

static bool change_file(const char *path, bool (*change)(int, RunRecord), RunRecord run,
                        Error *error)
{
    errno = EIO; /* for a file that ends too soon */
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    bool done = (descriptor >= 0 && change(descriptor, run)) ||
                error_set_system(error, "cannot write %s", path);
    if (descriptor >= 0 && close(descriptor) != 0 && done)
        return error_set_system(error, "cannot write %s", path);
    return done;
}

bool page_seal_all(const char *path, RunRecord run, Error *error)
{
    return change_file(path, seal_all, run, error);
}

bool page_write_run(const char *path, RunRecord run, Error *error)
{
    return change_file(path, write_run, run, error);
}
