#include "store/name_list.h"

#include "store/handle.h"
#include "store/search.h"
#include "text/name_match.h"

#include <endian.h>

static void put_name(Buffer *out, const ListedName *name, Buffer *scratch)
{
    buffer_set_length(scratch, 0);
    wire_put_slice(scratch, name->name);
    wire_put_number(scratch, name->uses);
    wire_put_number(scratch, (name->kind * 2U) + name->is_open);
    wire_put_hash(scratch, name->id);
    buffer_add_slice(scratch, name->scope);
    uint32_t letters = htole32(name_letter_set(name->name));
    buffer_add_slice(out, (Slice){(const char *)&letters, sizeof letters});
    wire_put_slice(out, buffer_slice(scratch));
}

static bool take_name(Slice bytes, ListedName *name)
{
    Reader reader = wire_reader(bytes);
    name->name = wire_slice(&reader);
    name->uses = wire_u32(&reader);
    uint32_t kind = wire_index(&reader, (size_t)KIND_COUNT * 2);
    name->kind = (SymbolKind)(kind / 2);
    name->is_open = kind % 2;
    name->id = wire_hash(&reader);
    name->scope = (Slice){(const char *)reader.at, (size_t)(reader.end - reader.at)};
    return !reader.damaged;
}

void name_list_make(Database *database, uint32_t list, Buffer *bytes)
{
    Statement select =
        sql_start(database, "SELECT id, kind, flags, uses, name, coalesce(qualified, scope || name)"
                            " FROM symbol WHERE id BETWEEN ? AND ? AND +listed"
                            " AND definitions + declarations + uses > 0 ORDER BY id");
    uint64_t first = (uint64_t)list << (64 - NAME_LIST_ORDER);
    sql_bind_number(&select, first);
    sql_bind_number(&select, first | UINT64_MAX >> NAME_LIST_ORDER);
    Buffer scratch = {0};
    buffer_set_length(bytes, 0);
    while (sql_next_row(&select)) {
        ListedName name = {.id = sql_number(&select)};
        name.kind = (SymbolKind)sql_index(&select, KIND_COUNT);
        name.is_open = sql_number(&select) & SYMBOL_OPEN;
        name.uses = (uint32_t)sql_number(&select);
        Symbol symbol = {.name = sql_string(&select)};
        symbol.qualified = sql_string(&select);
        name.name = slice_of(symbol.name);
        name.scope = scopes_split(symbol_scopes(&symbol)).inner;
        put_name(bytes, &name, &scratch);
    }
    sql_finish(&select);
    buffer_release(&scratch);
}

void name_list_read(Database *database, uint32_t list, Buffer *bytes)
{
    Statement select = sql_start(database, "SELECT names FROM name_list WHERE id = ?");
    sql_bind_number(&select, list);
    buffer_set_length(bytes, 0);
    if (sql_next_row(&select))
        buffer_add_slice(bytes, sql_blob(&select));
    sql_finish(&select);
}

void name_list_renew(Database *database, uint32_t list, Buffer *bytes)
{
    name_list_make(database, list, bytes);
    Statement change = sql_start(database, bytes->length ? "REPLACE INTO name_list VALUES (?, ?)"
                                                         : "DELETE FROM name_list WHERE id = ?");
    sql_bind_number(&change, list);
    if (bytes->length)
        sql_bind_blob(&change, buffer_slice(bytes));
    sql_run(&change);
}

static bool lacks_more(uint32_t lacking, int most)
{
    for (; most > 0; most--)
        lacking &= lacking - 1;
    return lacking != 0;
}

/* False once the visitor has said to stop, or the list is damaged. */
static bool visit_list(Store *store, Slice bytes, const NameScan *scan)
{
    Reader list = wire_reader(bytes);
    for (uint32_t letters; (size_t)(list.end - list.at) > sizeof letters;) {
        memcpy(&letters, list.at, sizeof letters);
        list.at += sizeof letters;
        size_t length = wire_number(&list);
        if (length > (size_t)(list.end - list.at)) {
            wire_fail(&list);
            break;
        }
        Slice entry = {(const char *)list.at, length};
        list.at += length;
        if (lacks_more(scan->letter_set & ~le32toh(letters), scan->most_lacking))
            continue;
        ListedName name = {.letter_set = le32toh(letters)};
        if (!take_name(entry, &name))
            wire_fail(&list);
        else if (!scan->visit(scan->context, &name))
            return false;
    }
    if (!wire_done(&list))
        sql_report_damage(store->database, "a list of names is unreadable");
    return !sql_failed(store->database);
}

/* It lasts as long as `bytes`, at least. */
static Slice get_list(Store *store, uint32_t list, Buffer *bytes)
{
    if (list < store->name_lists.count)
        return store->name_lists.items[list];
    store->file.reader->read_names(store->database, list, bytes);
    Slice read = buffer_slice(bytes);
    if (store->was_searched && !sql_failed(store->database))
        vector_push(&store->name_lists, (Slice){arena_slice(&store->arena, read), read.length});
    return read;
}

bool store_each_name(Store *store, const NameScan *scan, Error *error)
{
    Buffer bytes = {0};
    for (uint32_t list = 0; list < NAME_LISTS; list++)
        if (!visit_list(store, get_list(store, list, &bytes), scan))
            break;
    store->was_searched = true;
    buffer_release(&bytes);
    return sql_check(store->database, error);
}
