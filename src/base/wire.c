#include "base/wire.h"

#include <endian.h>

enum { LONGEST_NUMBER = 10, HASH_SIZE = 8 };

void wire_put_long_number(Buffer *out, uint64_t number)
{
    unsigned char *bytes = (unsigned char *)buffer_reserve(out, LONGEST_NUMBER);
    size_t length = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[length++] = (unsigned char)(number | 0x80);
    bytes[length++] = (unsigned char)number;
    buffer_set_length(out, out->length + length);
}

void wire_put_signed(Buffer *out, int64_t number)
{
    wire_put_number(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void wire_put_hash(Buffer *out, uint64_t hash)
{
    uint64_t bytes = htole64(hash);
    memcpy(buffer_reserve(out, HASH_SIZE), &bytes, HASH_SIZE);
    buffer_set_length(out, out->length + HASH_SIZE);
}

void wire_put_slice(Buffer *out, Slice bytes)
{
    wire_put_number(out, bytes.length);
    buffer_add_slice(out, bytes);
}

void wire_put_string(Buffer *out, const char *text)
{
    wire_put_slice(out, (Slice){text, strlen(text) + 1});
}

void wire_put_strings(Buffer *out, const Strings *strings)
{
    wire_put_number(out, strings->count);
    vector_each (string, strings)
        wire_put_string(out, *string);
}

void wire_put_hashes(Buffer *out, const Hashes *hashes)
{
    wire_put_number(out, hashes->count);
    vector_each (hash, hashes)
        wire_put_hash(out, *hash);
}

Reader wire_reader(Slice bytes)
{
    const unsigned char *start = (const unsigned char *)(bytes.data ? bytes.data : "");
    return (Reader){start, start + bytes.length, false};
}

void wire_fail(Reader *reader)
{
    reader->at = reader->end;
    reader->damaged = true;
}

bool wire_done(const Reader *reader)
{
    return !reader->damaged && reader->at == reader->end;
}

uint64_t wire_long_number(Reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        unsigned byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    wire_fail(reader);
    return 0;
}

size_t wire_count(Reader *reader)
{
    uint64_t count = wire_number(reader);
    return (size_t)wire_at_most(reader, count, (uint64_t)(reader->end - reader->at));
}

size_t wire_row_count(Reader *reader, size_t least_bytes)
{
    size_t count = wire_count(reader);
    return (size_t)wire_at_most(reader, count, (size_t)(reader->end - reader->at) / least_bytes);
}

int64_t wire_signed(Reader *reader)
{
    uint64_t folded = wire_number(reader);
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

uint64_t wire_hash(Reader *reader)
{
    if (reader->end - reader->at < HASH_SIZE) {
        wire_fail(reader);
        return 0;
    }
    uint64_t bytes = 0;
    memcpy(&bytes, reader->at, HASH_SIZE);
    reader->at += HASH_SIZE;
    return le64toh(bytes);
}

Slice wire_slice(Reader *reader)
{
    size_t length = wire_count(reader);
    Slice bytes = {(const char *)reader->at, length};
    reader->at += length;
    return bytes;
}

const char *wire_string(Reader *reader)
{
    Slice bytes = wire_slice(reader);
    if (bytes.length && bytes.data[bytes.length - 1] == '\0')
        return bytes.data;
    wire_fail(reader);
    return "";
}

void wire_strings(Reader *reader, Strings *strings)
{
    for (size_t left = wire_count(reader); left; left--)
        vector_push(strings, wire_string(reader));
}

void wire_hashes(Reader *reader, Hashes *hashes)
{
    for (size_t left = wire_count(reader); left; left--)
        vector_push(hashes, wire_hash(reader));
}
