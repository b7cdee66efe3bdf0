/* The pages, one to a file. Each asks the index and appends a whole HTML document. None knows of
 * HTTP, or how a URL is spelled. */
#ifndef REFSCOPE_PAGES_PAGE_H
#define REFSCOPE_PAGES_PAGE_H

#include "history/history.h"
#include "pages/address.h"

/* All of it is borrowed. */
typedef struct {
    Query *query; /* between query_begin and query_end */
    Urls urls;
    const Address *address; /* at which it was asked for, or NULL */
    const Git *git;         /* NULL where no history is offered */
    Buffer *out;
    Arena *arena; /* for what lasts as long as the page is being written */
    Error *error;
    bool is_exported; /* a folder or a file without a server: it offers nothing that needs one */
} Page;

/* With PAGE_MISSING and PAGE_FAILED, what `out` holds is to be thrown away. */
typedef enum {
    PAGE_WRITTEN,
    PAGE_REFUSED, /* the address is at fault, and the page says how */
    PAGE_LACKING, /* what it is about is not to be had, and the page says why */
    PAGE_MISSING, /* the index has nothing at the address */
    PAGE_FAILED,  /* the index could not answer; `error` says why */
} PageOutcome;

PageOutcome page_folder(const Page *page, const Address *address);
PageOutcome page_source(const Page *page, const Address *address);
PageOutcome page_token(const Page *page, const Address *address);
PageOutcome page_expansion(const Page *page, const Address *address);
PageOutcome page_symbol(const Page *page, const Address *address);
PageOutcome page_search(const Page *page, const Address *address);
PageOutcome page_graph(const Page *page, const Address *address);
PageOutcome page_chains(const Page *page, const Address *address);
PageOutcome page_includes(const Page *page, const Address *address);
PageOutcome page_unused(const Page *page, const Address *address);
PageOutcome page_table(const Page *page, const Address *address);
PageOutcome page_health(const Page *page, const Address *address);
PageOutcome page_record(const Page *page, const Address *address);
PageOutcome page_permalink(const Page *page, const Address *address);
PageOutcome page_diff(const Page *page, const Address *address);

/* These need `git`. Where that cannot answer, the page says why. */
PageOutcome page_blame(const Page *page, const Address *address);
PageOutcome page_log(const Page *page, const Address *address);
PageOutcome page_commit(const Page *page, const Address *address);

/* All the rows of a view of a table. It is CSV only with PAGE_WRITTEN. */
PageOutcome page_csv(const Page *page, const Address *address);

/* Which window of a file page_source shows for a line in an export, from 0. */
uint32_t source_window_of(uint32_t file_lines, uint32_t line);

/* These append a part of a page. */
PageOutcome page_strip(const Page *page, const Address *address);
PageOutcome page_lines(const Page *page, const Address *address);
PageOutcome page_card(const Page *page, const Address *address);
PageOutcome page_suggestions(const Page *page, const Address *address);

/* Says what is not there, and offers what is nearest. `address` is NULL for a URL that has none.
 * It never gives PAGE_MISSING. */
PageOutcome page_missing(const Page *page, const Address *address);
/* Tells why a request gets no answer. It asks nothing, so `query` may be NULL. */
void page_trouble(const Page *page, const char *title, const char *explanation);

#endif
