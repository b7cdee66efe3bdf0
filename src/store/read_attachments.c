/* Finds attachments, and reads their bytes. */
#include "store/handle.h"

#define SELECT_ATTACHMENTS "SELECT file, id, key, ordinal, offset FROM attachment WHERE "

static bool read_rows(Store *store, Statement *select, StoredAttachments *found, Error *error)
{
    while (sql_next_row(select)) {
        StoredAttachment row = {.file = store_named_file(store, sql_index(select, UINT32_MAX))};
        row.id = sql_number(select);
        row.key = sql_number(select);
        row.ordinal = sql_index(select, UINT32_MAX);
        row.offset = sql_index(select, row.file ? row.file->size + 1 : 0);
        if (!sql_failed(store->database))
            vector_push(found, row);
    }
    sql_finish(select);
    return sql_check(store->database, error);
}

static int compare_attachments(const void *left, const void *right)
{
    const StoredAttachment *a = left;
    const StoredAttachment *b = right;
    if (a->file != b->file)
        return strcmp(a->file->path, b->file->path);
    return a->ordinal != b->ordinal ? COMPARE(a->ordinal, b->ordinal) : COMPARE(a->id, b->id);
}

bool store_attachments(Store *store, AttachmentKind kind, uint64_t key, StoredAttachments *found,
                       Error *error)
{
    size_t before = found->count;
    Statement select = sql_start(store->database, SELECT_ATTACHMENTS "key = ? AND kind = ?");
    sql_bind_number(&select, key);
    sql_bind_number(&select, kind);
    bool read = read_rows(store, &select, found, error);
    vector_sort_from(found, before, compare_attachments);
    return read;
}

bool store_attachments_in(Store *store, AttachmentKind kind, const StoredFile *file, uint32_t start,
                          uint32_t end, StoredAttachments *found, Error *error)
{
    Statement select = sql_start(
        store->database, SELECT_ATTACHMENTS
        "file = ?1 AND kind = ?2 AND offset < ?4 AND offset >= coalesce((SELECT max(offset) FROM"
        " attachment WHERE file = ?1 AND kind = ?2 AND offset <= ?3), 0) ORDER BY offset, id");
    sql_bind_number(&select, file->id);
    sql_bind_number(&select, kind);
    sql_bind_number(&select, start);
    sql_bind_number(&select, end);
    return read_rows(store, &select, found, error);
}

bool store_attachment_of_each_file(Store *store, AttachmentKind kind, StoredAttachments *found,
                                   Error *error)
{
    Statement select =
        sql_start(store->database, SELECT_ATTACHMENTS
                  "id IN (SELECT min(id) FROM attachment WHERE kind = ? GROUP BY file)");
    sql_bind_number(&select, kind);
    return read_rows(store, &select, found, error);
}

bool store_attachment_bytes(Store *store, const StoredAttachment *attachment, Buffer *bytes,
                            Error *error)
{
    buffer_set_length(bytes, 0);
    Statement select = sql_start(store->database, "SELECT frame FROM attachment WHERE id = ?");
    sql_bind_number(&select, attachment->id);
    if (!sql_next_row(&select) ||
        !framer_unpack(&store->framer, sql_blob(&select), ATTACHMENT_SIZE_LIMIT, bytes))
        sql_report_damage(store->database, "a table or a record is unreadable");
    sql_finish(&select);
    return sql_check(store->database, error);
}
