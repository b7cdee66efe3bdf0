/* index.db as a row of pages, below SQLite. Each page ends in a *seal*, a hash of its other bytes
 * and its number, so that a reader verifies just what it reads. The *checksum* is a hash of the
 * seals, and tells a whole index from a mix of the pages of two. */
#ifndef REFSCOPE_STORE_PAGE_H
#define REFSCOPE_STORE_PAGE_H

#include "base/error.h"

#include <stdint.h>

enum {
    PAGE_BYTES = 16384, /* several chunks fit one, so little of it is wasted */
    SEAL_BYTES = 8,
};

/* The one record that is ever changed in place. It stands before the seal of the second page. */
typedef struct {
    uint32_t parsed, shared;
    uint64_t checksum;
} RunRecord;
enum { RUN_RECORD_BYTES = 16 };

typedef enum { PAGE_SOUND, PAGE_DAMAGED, PAGE_MISSING, PAGE_UNREADABLE /* see errno */ } PageState;

/* Reads PAGE_BYTES. Numbers count from 0. */
PageState page_read(int descriptor, uint64_t number, unsigned char *page);
PageState page_read_run(int descriptor, RunRecord *run);
/* Reads all pages, up to the first that is not sound. `*count` is of those before it, so at the end
 * of a sound file that one is missing. */
PageState page_read_all(int descriptor, uint64_t *count, uint64_t *checksum);

/* Seals every page of a file that SQLite has closed, and sets the checksum in `run`. */
bool page_seal_all(const char *path, RunRecord run, Error *error);
/* It is one write within one sector, so neither a kill nor a crash can tear it. */
bool page_write_run(const char *path, RunRecord run, Error *error);

#endif
