/* Signatures, and the rows that hold them. */
#include "store/trigram.h"

#include "base/hash.h"

#include <endian.h>

static void add_gram(Signature *signature, uint32_t gram)
{
    uint32_t bit = gram_bit(gram);
    signature->words[bit / 64] |= (uint64_t)1 << (bit % 64);
}

void signature_add(Signature *signature, Slice text)
{
    uint32_t gram = 0;
    for (size_t at = 0; at < text.length; at++) {
        gram = gram_extend(gram, text.data[at]);
        if (at >= 2) {
            add_gram(signature, gram & 0xFFFFFF);
            add_gram(signature, gram);
        }
    }
}

void bind_path_range(Statement *statement, uint32_t range)
{
    uint64_t first = (uint64_t)range * PATH_RANGE_FILES;
    sql_bind_number(statement, first);
    sql_bind_number(statement, first + PATH_RANGE_FILES - 1);
}

bool signature_of_paths(Database *database, uint32_t range, Signature *signature)
{
    Statement paths = sql_start(database, "SELECT path FROM file WHERE id BETWEEN ? AND ?");
    bind_path_range(&paths, range);
    *signature = (Signature){0};
    bool has_rows = false;
    for (; sql_next_row(&paths); has_rows = true)
        signature_add(signature, slice_of(sql_string(&paths)));
    sql_finish(&paths);
    return has_rows;
}

static void report_damage(TrigramRows *rows)
{
    sql_report_damage(rows->database, "the search index is unreadable");
}

/* Replaces the scratch bytes with those of the row that `text` selects. */
static void read_row(TrigramRows *rows, const char *text, uint64_t id, size_t most_words)
{
    buffer_set_length(&rows->bytes, 0);
    Statement select = sql_start(rows->database, text);
    sql_bind_number(&select, id);
    if (!sql_next_row(&select) ||
        !framer_unpack(rows->framer, sql_blob(&select), most_words * 8, &rows->bytes))
        report_damage(rows);
    sql_finish(&select);
}

static void write_row(TrigramRows *rows, const char *text, uint64_t id)
{
    Statement replace = sql_start(rows->database, text);
    sql_bind_number(&replace, id);
    sql_bind_blob(&replace, framer_pack(rows->framer, buffer_slice(&rows->bytes)));
    sql_run(&replace);
}

static void take_words(const char *bytes, size_t count, uint64_t *words)
{
    memcpy(words, bytes, count * 8);
    for (size_t i = 0; i < count; i++)
        words[i] = le64toh(words[i]);
}

static void put_words(Buffer *out, const uint64_t *words, size_t count)
{
    char *bytes = buffer_reserve(out, count * 8);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + (i * 8), &(uint64_t){htole64(words[i])}, 8);
    buffer_set_length(out, out->length + (count * 8));
}

uint32_t trigram_group_count(TrigramRows *rows)
{
    /* Both tables are asked, so that the loss of a last row is noticed. */
    uint64_t bands = sql_query_number(rows->database, "SELECT max(id) + 1 FROM search_band");
    uint64_t groups = sql_query_number(rows->database, "SELECT max(id) + 1 FROM search_keys");
    if (groups <= UINT32_MAX / GROUP_SLOTS && bands == groups * GROUP_BANDS)
        return (uint32_t)groups;
    report_damage(rows);
    return 0;
}

size_t trigram_read_keys(TrigramRows *rows, uint32_t group, Hashes *keys)
{
    read_row(rows, "SELECT keys FROM search_keys WHERE id = ?", group, GROUP_SLOTS);
    size_t width = rows->bytes.length / 8 / 64;
    if (!width || rows->bytes.length != width * 64 * 8) {
        report_damage(rows);
        return 0;
    }
    vector_reserve(keys, width * 64);
    take_words(rows->bytes.data, width * 64, keys->items + keys->count);
    keys->count += width * 64;
    return width;
}

void trigram_write_keys(TrigramRows *rows, uint32_t group, const uint64_t *keys, size_t width)
{
    buffer_set_length(&rows->bytes, 0);
    put_words(&rows->bytes, keys, width * 64);
    write_row(rows, "REPLACE INTO search_keys VALUES (?, ?)", group);
}

void trigram_read_band(TrigramRows *rows, uint64_t number, size_t width, Band *band)
{
    read_row(rows, "SELECT slices FROM search_band WHERE id = ?", number, BAND_SLICES * width);
    if (rows->bytes.length != BAND_SLICES * width * 8) {
        report_damage(rows);
        return;
    }
    for (size_t i = 0; i < BAND_SLICES; i++)
        take_words(buffer_string(&rows->bytes) + (i * width * 8), width, band->slices[i]);
}

void trigram_write_band(TrigramRows *rows, uint64_t number, size_t width, const Band *band)
{
    buffer_set_length(&rows->bytes, 0);
    for (size_t i = 0; i < BAND_SLICES; i++)
        put_words(&rows->bytes, band->slices[i], width);
    write_row(rows, "REPLACE INTO search_band VALUES (?, ?)", number);
}

/* A signature is the sum of its bits' weights, which can be added up from either direction. */
static uint64_t weight_of(size_t bit)
{
    uint64_t mixed = (bit + 1) * 0x9E3779B97F4A7C15U;
    return (mixed ^ (mixed >> 29)) * 0xBF58476D1CE4E5B9U;
}

uint64_t document_hash(uint64_t key, const Signature *signature)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < COUNT_OF(signature->words); i++)
        for (uint64_t word = signature->words[i]; word; word &= word - 1)
            weight += weight_of((i * 64) + (size_t)__builtin_ctzll(word));
    return hash_add_number(key, weight);
}

static void add_slice(const uint64_t *slice, size_t width, uint64_t weight, uint64_t *weights)
{
    for (size_t i = 0; i < width; i++)
        for (uint64_t word = slice[i]; word; word &= word - 1)
            weights[(i * 64) + (size_t)__builtin_ctzll(word)] += weight;
}

static uint64_t sum_group(TrigramRows *rows, uint32_t group)
{
    Hashes keys = {0};
    size_t width = trigram_read_keys(rows, group, &keys);
    uint64_t weights[GROUP_SLOTS] = {0};
    Band band = {0};
    for (size_t bit = 0; bit < SIGNATURE_BITS && !sql_failed(rows->database); bit++) {
        if (bit % BAND_SLICES == 0)
            trigram_read_band(rows, ((uint64_t)group * GROUP_BANDS) + (bit / BAND_SLICES), width,
                              &band);
        add_slice(band.slices[bit % BAND_SLICES], width, weight_of(bit), weights);
    }
    uint64_t sum = 0;
    for (size_t slot = 0; slot < keys.count; slot++)
        if (keys.items[slot] ? keys.items[slot] >= path_range_key(0) : weights[slot] != 0)
            sum += hash_add_number(keys.items[slot], weights[slot]);
    vector_release(&keys);
    return sum;
}

uint64_t trigram_sum_documents(TrigramRows *rows)
{
    uint64_t sum = 0;
    uint32_t groups = trigram_group_count(rows);
    for (uint32_t group = 0; group < groups && !sql_failed(rows->database); group++)
        sum += sum_group(rows, group);
    return sum;
}
