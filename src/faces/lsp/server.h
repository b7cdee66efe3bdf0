/* What the files of this folder share:
 *
 *     lsp.c        framing, the server's life, and the table of methods
 *     workspace.c  the index, the client's buffers, and URIs
 *     document.c   from the client's positions to the index's, and back
 *     navigate.c   questions about a position
 *     symbols.c    outlines, search, and kinds of symbols
 *     hierarchy.c  calls and types */
#ifndef REFSCOPE_FACES_LSP_SERVER_H
#define REFSCOPE_FACES_LSP_SERVER_H

#include "faces/rpc/rpc.h"
#include "query/core/results.h"
#include "text/diff.h"

/* A file as it was indexed, beside what the client has. */
typedef struct {
    bool is_loaded;
    Buffer text; /* as indexed */
    Numbers starts;
    bool differs;
    Diff diff;              /* if it does */
    uint32_t measured_line; /* from 1; the one that `units_by_column` is of */
    Numbers units_by_column;

    /* These last for one request. */
    const char *path; /* in the index */
    const char *uri;
} Document;

typedef struct {
    char *path; /* on disk, with links resolved */
    Buffer text;
    Document document; /* kept until the text or the index changes */
} OpenBuffer;

typedef struct {
    Arena arena;
    const char *index_folder; /* NULL to look for it */
    const char *client_root;  /* as the client spells it */
    bool counts_utf8, nests_symbols, reads_markdown;
    bool outlines_all_kinds, searches_all_kinds; /* else only the protocol's first kinds will do */
    VECTOR(OpenBuffer) buffers;
    Query *query; /* NULL while there is no index */

    /* These last until the index changes. */
    uint64_t version;
    Arena roots;
    const char *real_client_root; /* with links resolved */

    /* These last for one request. */
    Arena scratch;
    Document *document; /* the last that was needed, or NULL */
    Document unopened;  /* that one, if it has no buffer */
    Error error;
} Server;

/* It sets `*result` only with RPC_OK, and else the server's error. */
typedef RpcCode Method(Server *server, json_object *params, json_object **result);

/* workspace.c */
bool workspace_begin(Server *server);
void workspace_end(Server *server);
void workspace_release(Server *server);
/* These two are NULL unless it is a file's URI. */
const char *path_of_uri(Arena *arena, const char *uri);
const char *index_path_of_uri(Server *server, const char *uri);
const char *uri_of_path(Server *server, const char *disk_path);
OpenBuffer *workspace_buffer(Server *server, const char *disk_path);
/* NULL for `text` closes it. */
void workspace_set_buffer(Server *server, const char *uri, json_object *text);

/* document.c. A document lasts until another is asked for; NULL if the index lacks the file. */
Document *document_of_path(Server *server, const char *path);
void document_release(Document *document);
RpcCode document_of_params(Server *server, json_object *params, Document **document);
/* `place->path` is NULL if the file or the line is not the index's. */
RpcCode place_of_params(Server *server, json_object *params, Position *place);
/* These three are NULL for a line that the client no longer has. */
json_object *range_value(Server *server, Position start, Position end);
json_object *name_range_value(Server *server, const Result *result);
json_object *location_value(Server *server, const Result *result);

/* navigate.c */
Method lsp_definition, lsp_declaration, lsp_references, lsp_implementation, lsp_hover;
/* The cursor may also stand just after a name. */
RpcCode symbols_of_params(Server *server, json_object *params, SymbolList *symbols);
static inline RpcCode lsp_outcome(bool is_well)
{
    return is_well ? RPC_OK : RPC_REQUEST_FAILED;
}

/* symbols.c */
Method lsp_document_symbols, lsp_workspace_symbols;
/* An object with the symbol's name and kind. */
json_object *named_value(const Symbol *symbol, bool takes_all_kinds);

/* hierarchy.c */
Method lsp_prepare_calls, lsp_incoming_calls, lsp_outgoing_calls, lsp_prepare_types, lsp_supertypes,
    lsp_subtypes;

#endif
