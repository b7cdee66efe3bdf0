/* Single calls as HTML, and the form that asks for chains of them. */
#ifndef REFSCOPE_PAGES_PARTS_CALLS_H
#define REFSCOPE_PAGES_PARTS_CALLS_H

#include "pages/page.h"
#include "query/core/results.h"

/* The list of an ADDRESS_CHAINS that leaves out indirect calls. */
#define LIST_DIRECT "direct"

/* A box with the function's name. NULL stands for code outside any function. */
void calls_write_function(const Page *page, const Symbol *function);
/* The arrow between two such boxes: the line of the call, and its `via`, folded. */
void calls_write_call(const Page *page, const Result *call);
/* It is filled in from the address. */
void calls_write_form(const Page *page, const Address *address);

#endif
