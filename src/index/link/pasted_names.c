/* Joins the summaries that pasted_summary.c writes, and tries to put each doubtful name together.
 */
#include "index/link/pasted_names.h"

#include "base/hash.h"

/* A longer name is taken for secret untried, since the time to try grows with its cube. */
enum { LONGEST_NAME_TRIED = 512 };

void pasted_names_release(PastedNames *names)
{
    map_release(&names->spelled);
    map_release(&names->withheld_macros);
    vector_release(&names->bodies);
    chains_release(&names->bodies_by_key);
    vector_release(&names->calls);
    arena_release(&names->arena);
}

static bool has_more(const Reader *reader)
{
    return reader->at < reader->end && !reader->damaged;
}

static Reader keep_list(PastedNames *names, Reader *summary)
{
    Slice list = wire_slice(summary);
    return wire_reader((Slice){arena_slice(&names->arena, list), list.length});
}

static void add_hashes(Slice hashes, Map *set)
{
    for (Reader reader = wire_reader(hashes); has_more(&reader);)
        map_add(set, wire_hash(&reader));
}

void pasted_names_add(PastedNames *names, Reader *summary)
{
    add_hashes(wire_slice(summary), &names->spelled);
    for (Reader macros = keep_list(names, summary); has_more(&macros);) {
        uint64_t key = wire_number(&macros);
        if (wire_number(&macros))
            map_add(&names->withheld_macros, key);
        Slice pieces = wire_slice(&macros);
        if (pieces.length) {
            vector_push(&names->bodies, pieces);
            chains_add(&names->bodies_by_key, key);
        }
    }
    for (Reader calls = keep_list(names, summary); has_more(&calls);)
        vector_push(&names->calls, wire_slice(&calls));
}

typedef struct {
    Reader names, keys;
    Slice pieces;
    bool is_doubtful;
} Call;

static Call read_call(Slice bytes)
{
    Reader reader = wire_reader(bytes);
    Call call = {.names = wire_reader(wire_slice(&reader))};
    call.keys = wire_reader(wire_slice(&reader));
    call.pieces = wire_slice(&reader);
    call.is_doubtful = wire_number(&reader);
    return call;
}

static bool may_draw_on_withheld_text(const PastedNames *names, Call call)
{
    while (!call.is_doubtful && has_more(&call.keys))
        call.is_doubtful = map_has(&names->withheld_macros, wire_number(&call.keys));
    return call.is_doubtful;
}

static void gather_pieces(const PastedNames *names, Call call, Map *pieces)
{
    map_add(pieces, hash_string("_"));
    map_add(pieces, hash_string("N")); /* which stands in a name for the value of __COUNTER__ */
    add_hashes(call.pieces, pieces);
    while (has_more(&call.keys)) {
        uint64_t key = wire_number(&call.keys);
        chains_each (at, &names->bodies_by_key, key)
            add_hashes(names->bodies.items[at], pieces);
    }
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* A number is never split, or a public 8 and a public 6 would account for 868686. */
static bool consists_of(Slice name, const Map *pieces)
{
    bool can_end_at[LONGEST_NAME_TRIED + 1] = {true};
    if (name.length > LONGEST_NAME_TRIED)
        return false;
    for (size_t end = 1; end <= name.length; end++) {
        if (end < name.length && is_digit(name.data[end - 1]) && is_digit(name.data[end]))
            continue;
        for (size_t start = 0; start < end && !can_end_at[end]; start++)
            can_end_at[end] =
                can_end_at[start] && map_has(pieces, hash_slice(slice_range(name, start, end)));
    }
    return can_end_at[name.length];
}

/* `is_secret` maps a name's hash to true or false. */
static void suspect_names(const PastedNames *names, Call call, Map *is_secret)
{
    while (has_more(&call.names)) {
        wire_hash(&call.names);
        uint64_t name = hash_slice(wire_slice(&call.names));
        if (!map_has(&names->spelled, name))
            map_put(is_secret, name, true);
    }
}

static void clear_public_names(const PastedNames *names, Call call, Map *is_secret)
{
    Map pieces = {0};
    while (has_more(&call.names)) {
        wire_hash(&call.names);
        Slice name = wire_slice(&call.names);
        if (map_get(is_secret, hash_slice(name)) != true)
            continue;
        if (!pieces.count)
            gather_pieces(names, call, &pieces);
        map_put(is_secret, hash_slice(name), !consists_of(name, &pieces));
    }
    map_release(&pieces);
}

void pasted_names_find_secret(const PastedNames *names, Hashes *secret_names, Hashes *symbols)
{
    Map is_secret = {0};
    vector_each (call, &names->calls)
        if (may_draw_on_withheld_text(names, read_call(*call)))
            suspect_names(names, read_call(*call), &is_secret);
    vector_each (call, &names->calls)
        clear_public_names(names, read_call(*call), &is_secret);
    vector_each (call, &names->calls) {
        for (Reader list = read_call(*call).names; has_more(&list);) {
            SymbolId symbol = wire_hash(&list);
            uint64_t name = hash_slice(wire_slice(&list));
            if (map_get(&is_secret, name) == true) {
                vector_push(secret_names, name);
                vector_push(symbols, symbol);
            }
        }
    }
    map_release(&is_secret);
}
