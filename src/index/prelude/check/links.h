/* Reads the text of a template for the record: which names it leads to (see outlines.h), and what
 * its condition needs. The text should be as the compiler prints it, with macros expanded and a
 * blank on both sides of each binary operator. Any bytes are safe. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_LINKS_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_LINKS_H

#include "index/prelude/check/record.h"

/* Set the first two, and zero the rest. */
typedef struct {
    ParseRecord *record;
    bool rewrites_comparisons; /* as C++20 does */

    Map seen;           /* links, and the parameters of classes */
    Numbers parameters; /* of the text at hand */
    Map known;          /* the templates among the record's first `outlines_read` outlines */
    Map standard;       /* the names of those that are the standard library's, and no functions */
    size_t outlines_read;
} LinkScanner;

void links_release(LinkScanner *scanner);

typedef enum {
    TEXT_HEAD,   /* a declaration without members or body; an error there may just rule it out */
    TEXT_ALIAS,  /* an alias template */
    TEXT_MEMBER, /* of a class template */
    TEXT_BODY,   /* a function with its body */
} TextKind;

/* Takes back the record's last outline, which must have no links. */
void links_drop_outline(LinkScanner *scanner);
/* Adds the link unless it is there. */
void links_add(LinkScanner *scanner, NameLink link);
/* From now on the name stands for a member in the texts of that outline's class. It is
 * *open* if it may be one of the parameters. */
void links_add_member(LinkScanner *scanner, uint32_t outline, uint32_t name, bool is_open);
/* Adds an outline's links and sets its flags. `outer` is that of the class around it, or NONE. */
void links_scan(LinkScanner *scanner, uint32_t outline, uint32_t outer, TextKind kind, Slice text);
/* Adds the link once for each word in the spelling of a dependent type. If it has
 * `is_member`, only the words that are members count. */
void links_scan_type(LinkScanner *scanner, NameLink link, Slice spelling);
/* Whether a template of that name has an outline. `owner` counts only for a signature. */
bool links_know(LinkScanner *scanner, uint32_t name, unsigned way, uint32_t owner);

/* conditions.c. For the head of a function template or of a partial specialization. */
Condition condition_read(Trace *trace, Slice text);

#endif
