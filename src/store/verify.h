/* Verifies a whole index: its pages, SQLite's structure, and that the rows agree with each other.
 */
#ifndef REFSCOPE_STORE_VERIFY_H
#define REFSCOPE_STORE_VERIFY_H

#include "store/store.h"

/* The error names the first fault. */
bool store_verify(Store *store, Error *error);

#endif
