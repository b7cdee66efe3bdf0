/* What can be looked at, apart from how its URL is spelled. A page is asked for by its address and
 * links to other addresses, so the same pages can stand behind any scheme of URLs. */
#ifndef REFSCOPE_PAGES_ADDRESS_H
#define REFSCOPE_PAGES_ADDRESS_H

#include "base/buffer.h"
#include "facts/model.h"

typedef enum {
    ADDRESS_FOLDER,    /* path, as query_folder takes it */
    ADDRESS_SOURCE,    /* path, and perhaps line, mark and commit */
    ADDRESS_TOKEN,     /* path, line and column, and perhaps version and page */
    ADDRESS_EXPANSION, /* the same */
    ADDRESS_SYMBOL,    /* symbol, and perhaps list, page, role, within, origin and text */
    ADDRESS_SEARCH,    /* perhaps text and page */
    ADDRESS_GRAPH,     /* symbol, and perhaps list and depth */
    ADDRESS_CHAINS,    /* perhaps from, to, list and page */
    ADDRESS_INCLUDES,  /* path, and perhaps page and the line of a region */
    ADDRESS_UNUSED,    /* path of a folder, and perhaps list, origin, symbol_kind and page */
    ADDRESS_TABLE,     /* symbol, and perhaps view and page */
    ADDRESS_CSV,       /* symbol, and perhaps view and the list "names" */
    ADDRESS_HEALTH,    /* perhaps list and page */
    ADDRESS_RECORD,    /* symbol, the id of a TableGen root, and text, the name of a record */
    ADDRESS_PERMALINK, /* path and line, and perhaps version */
    ADDRESS_DIFF,      /* perhaps old_version, new_version, within, symbol_kind, list and page */
    /* From here to ADDRESS_STRIP, pages ask git. */
    ADDRESS_BLAME,      /* path, and perhaps line, page and the commit before which it is shown */
    ADDRESS_FILE_LOG,   /* path, and perhaps page */
    ADDRESS_SYMBOL_LOG, /* symbol, and perhaps page */
    ADDRESS_COMMIT,     /* commit, and perhaps page, and as `within` its file or submodule */
    /* These four are parts of pages, which scripts fetch. */
    ADDRESS_STRIP,       /* path, and perhaps version */
    ADDRESS_LINES,       /* path and line */
    ADDRESS_CARD,        /* path, line and column, and perhaps version */
    ADDRESS_SUGGESTIONS, /* text */
    ADDRESS_API,         /* path, the name of a command */
    ADDRESS_ROBOTS,
    ADDRESS_ASSET, /* path, the name of an asset */
    ADDRESS_KIND_COUNT
} AddressKind;

/* Which rows of which of a variable's tables, and in what order. */
typedef struct {
    uint32_t number; /* of the table */
    const char *const *conditions;
    size_t condition_count;
    SymbolId naming;  /* only rows that name it */
    const char *sort; /* a column, after a `-` for descending */
    const char *row;  /* the index of the row to scroll to */
} TableView;

/* What a kind does not use is zero. The strings are borrowed. */
typedef struct {
    AddressKind kind;
    const char *rev; /* a kept version, or CURRENT_VERSION; NULL for that of the page at hand */
    const char *path;
    uint32_t line, column;
    uint32_t last_line; /* of a source, if a range of lines is meant */
    uint32_t version;   /* of the text that they count in, as query_text_version gives it */
    SymbolId symbol;
    const char *list; /* the one list of a symbol to show, such as "references" */
    const char
        *text; /* for a symbol: its qualified name, in case the version has another id for it */
    const char *mark; /* by which the line is found again: see text/mark.h */
    const char *commit;
    const char *from, *to; /* targets */
    const char *old_version, *new_version;
    /* Filters of a symbol's uses: a role's name, part of a path, and "generated" or "written". */
    const char *role, *within, *origin;
    const char *symbol_kind; /* the one kind of unused symbols to list, such as "function" */
    TableView view;
    uint32_t depth;
    uint32_t page; /* of a long list, from 1; 0 is the first too */
} Address;

/* A scheme of URLs. */
typedef struct {
    /* Appends a URL that is fit to stand in a quoted attribute. */
    void (*write)(const void *context, const Address *address, Buffer *out);
    const void *context;
} Urls;

static inline bool address_asks_git(const Address *address)
{
    return address->kind >= ADDRESS_BLAME && address->kind <= ADDRESS_STRIP;
}

static inline Address address_of_folder(const char *path)
{
    return (Address){.kind = ADDRESS_FOLDER, .path = path};
}

/* `line` is 0 for the top of the file. */
static inline Address address_of_source(const char *path, uint32_t line)
{
    return (Address){.kind = ADDRESS_SOURCE, .path = path, .line = line};
}

/* Appends the fragment that names the lines of a source, if it has any: #L11, or #L11-L14. */
static inline void address_add_lines(const Address *address, Buffer *out)
{
    if (address->line)
        buffer_format(out, "#L%u", address->line);
    if (address->line && address->last_line > address->line)
        buffer_format(out, "-L%u", address->last_line);
}

static inline Address address_of_symbol(SymbolId symbol)
{
    return (Address){.kind = ADDRESS_SYMBOL, .symbol = symbol};
}

static inline Address address_of_search(const char *text)
{
    return (Address){.kind = ADDRESS_SEARCH, .text = text};
}

static inline Address address_of_asset(const char *name)
{
    return (Address){.kind = ADDRESS_ASSET, .path = name};
}

#endif
