/* What the files of this folder share:
 *
 *     lsp.c        the server's life, and the table of methods
 *     frames.c     messages on a stream
 *     workspace.c  the client's folders, and their indexes
 *     uri.c        from URIs to paths, and back
 *     document.c   the client's buffers, and how their lines pair with the index's
 *     position.c   from the client's positions to the index's, and back
 *     navigate.c   from a name to its places
 *     hover.c      what is shown for a name
 *     symbols.c    outlines, search, and kinds of symbols
 *     hierarchy.c  calls and types
 *
 * A request is answered from one folder's index, between workspace_begin and workspace_end. */
#ifndef REFSCOPE_FACES_LSP_SERVER_H
#define REFSCOPE_FACES_LSP_SERVER_H

#include "faces/rpc/rpc.h"
#include "query/core/results.h"
#include "text/diff.h"

typedef struct {
    Buffer bytes;
    Numbers starts; /* of its lines */
} Text;

/* A file as the client has it, beside what was indexed. */
typedef struct {
    uint64_t version; /* of the index that it was compared with; 0 before that */
    Text current;
    bool differs;
    Text indexed;           /* if it does */
    Diff diff;              /* the same */
    uint32_t measured_line; /* the one that `units_by_column` is of */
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

/* A folder of the client's workspace. */
typedef struct {
    uint64_t number; /* from 1; no later folder gets the same */
    char *path;      /* as the client spells it */
    char *real_path; /* with links resolved */
    Query *query;    /* NULL while it has no index */
} WorkspaceFolder;

typedef struct {
    const char *index_folder; /* NULL to look for that of each folder */
    bool counts_utf8, nests_symbols, reads_markdown;
    bool outlines_all_kinds, searches_all_kinds; /* else only the protocol's first kinds will do */
    VECTOR(OpenBuffer) buffers;
    VECTOR(WorkspaceFolder) folders;
    uint64_t folders_added;
    uint64_t last_folder; /* the number of the last that answered for a file */

    /* These last from workspace_begin to workspace_end. */
    const WorkspaceFolder *folder;
    Query *query;
    uint64_t version;   /* differs with the index's content, and with the place of its tree */
    Document *document; /* the last that was needed, or NULL */
    Document unopened;  /* that one, if it has no buffer */

    /* These last for one message. */
    Arena scratch;
    Error error;
} Server;

/* Unless it gives RPC_OK, it sets the server's error. The caller frees `*result` either way. */
typedef RpcCode Method(Server *server, json_object *params, json_object **result);

static inline RpcCode lsp_outcome(bool is_well)
{
    return is_well ? RPC_OK : RPC_REQUEST_FAILED;
}

/* frames.c */
/* Replaces `body`, which is empty if the headers give no length. False at the end of the input. */
bool frame_read(FILE *input, Buffer *body);
/* Frees `message`. False if the client is gone. */
bool frame_write(FILE *output, json_object *message);

/* workspace.c */
void workspace_add(Server *server, const char *path);
void workspace_remove(Server *server, const char *path);
void workspace_release(Server *server);
/* The innermost that holds the path, or NULL. */
WorkspaceFolder *workspace_folder_around(Server *server, const char *disk_path);
/* Fails if the folder has no index. */
bool workspace_begin(Server *server, WorkspaceFolder *folder);
/* Begins with the folder that the request's document or item belongs to. */
RpcCode workspace_begin_request(Server *server, json_object *params);
/* Only after a beginning that succeeded. False if the index could not be read. */
bool workspace_end(Server *server);

/* uri.c. The first two are NULL unless it is a file's URI. */
const char *path_of_uri(Arena *arena, const char *uri);
const char *index_path_of_uri(Server *server, const char *uri);
const char *uri_of_path(Server *server, const char *disk_path);

/* document.c */
/* NULL for `text` closes the buffer. */
void documents_set_buffer(Server *server, const char *uri, json_object *text);
void documents_release(Server *server);
/* A document lasts until another is asked for. It is NULL if the index lacks the file. */
Document *document_of_path(Server *server, const char *path);
RpcCode document_of_params(Server *server, json_object *params, Document **document);
void document_release(Document *document);
/* If `text` starts with a byte that is not ASCII, how many bytes may depend on its encoding. */
size_t encoded_word_length(Slice text);

/* position.c */
/* `place->path` is NULL if the file or the line is not the index's. */
RpcCode place_of_params(Server *server, json_object *params, Position *place);
/* These three are NULL for a line that the client no longer has. */
json_object *range_value(Server *server, Position start, Position end);
json_object *name_range_value(Server *server, const Result *result);
json_object *location_value(Server *server, const Result *result);
/* The top of a file of the index. */
json_object *file_location_value(Server *server, const char *path);

/* navigate.c */
Method lsp_definition, lsp_declaration, lsp_references, lsp_implementation;
/* The cursor may stand just after a name, so it also gives the place that has the symbols. */
RpcCode symbols_of_params(Server *server, json_object *params, Position *place,
                          SymbolList *symbols);

/* hover.c */
Method lsp_hover;

/* symbols.c */
Method lsp_document_symbols, lsp_workspace_symbols;
/* An object with the symbol's name and kind. */
json_object *named_value(const Symbol *symbol, bool takes_all_kinds);

/* hierarchy.c */
Method lsp_prepare_calls, lsp_incoming_calls, lsp_outgoing_calls, lsp_prepare_types, lsp_supertypes,
    lsp_subtypes;

#endif
