#include "index/shards/shard.h"

#include "base/durable.h"
#include "base/file.h"
#include "base/frame.h"
#include "base/hash.h"
#include "base/output.h"
#include "base/path.h"
#include "facts/fragment.h"
#include "index/link/secrets.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT = 5, TRAILER_SIZE = 16 };

/* ---- Writing ---- */

typedef struct {
    const char *path;
    int descriptor;
    uint64_t length;
    Buffer table, packed;
    Secrets secrets;
    Blob text; /* of the latest file */
} Writer;

static bool write_bytes(Writer *writer, Slice bytes, Error *error)
{
    writer->length += bytes.length;
    return file_write_all(writer->descriptor, bytes) ||
           error_set_system(error, "cannot write %s", writer->path);
}

static bool write_blob(Writer *writer, Slice plain, Blob *blob, Error *error)
{
    buffer_set_length(&writer->packed, 0);
    frame_pack(&writer->packed, plain, FRAME_QUICK);
    *blob =
        (Blob){writer->length, writer->packed.length, hash_slice(buffer_slice(&writer->packed))};
    return write_bytes(writer, buffer_slice(&writer->packed), error);
}

static void put_blob(Buffer *table, Blob blob)
{
    wire_put_number(table, blob.offset);
    wire_put_number(table, blob.length);
    wire_put_hash(table, blob.hash);
}

static void put_unit(Buffer *table, const LinkUnit *unit)
{
    wire_put_string(table, unit->path);
    wire_put_number(table, unit->outcome);
    wire_put_string(table, unit->reason);
}

static void put_guesses(Buffer *table, const LinkInput *input)
{
    wire_put_number(table, input->guess_limit);
    wire_put_number(table, input->declines_to_guess);
    wire_put_number(table, input->guesses.count);
    vector_each (guess, &input->guesses) {
        put_unit(table, &guess->unit);
        wire_put_number(table, guess->is_header);
        wire_put_hashes(table, &guess->variants);
    }
}

static void put_header(Buffer *table, const ShardHeader *header, uint64_t identity,
                       const LinkInput *input)
{
    wire_put_string(table, REFSCOPE_VERSION);
    wire_put_number(table, header->count);
    wire_put_number(table, header->number);
    wire_put_hash(table, header->work);
    wire_put_number(table, header->units);
    wire_put_string(table, header->compiler);
    wire_put_string(table, header->settings);
    wire_put_hash(table, identity);
    wire_put_hashes(table, &header->own);
    wire_put_number(table, header->audience.kind);
    wire_put_number(table, header->audience.group);
    tree_encode(input->tree, table);
    Buffer checkout = {0};
    checkout_encode(&input->checkout, &checkout);
    wire_put_slice(table, buffer_slice(&checkout));
    buffer_release(&checkout);
    wire_put_number(table, input->embeds_withheld);
    wire_put_number(table, input->guess_read_withheld);
    wire_put_number(table, input->has_names);
    wire_put_number(table, input->parsed);
    wire_put_number(table, input->shared);
    wire_put_number(table, input->units.count);
    vector_each (unit, &input->units)
        put_unit(table, unit);
    put_guesses(table, input);
    wire_put_number(table, input->files.count);
}

static bool write_file(Writer *writer, const LinkInput *input, const LinkFile *file,
                       LinkTotals *totals, Error *error)
{
    LinkSource source;
    Buffer fragment = {0};
    Blob facts = {0};
    /* The variants of a file follow one another, and share its text. */
    bool is_repeated = file > input->files.items && string_equal(file[-1].path, file->path);
    bool written = source_read(&source, input, file, error);
    if (written) {
        secrets_remove_figures(&writer->secrets, &source);
        fragment_encode(&source.facts, &fragment);
        written =
            (is_repeated || write_blob(writer, buffer_slice(&source.text), &writer->text, error)) &&
            write_blob(writer, buffer_slice(&fragment), &facts, error);
    }
    wire_put_string(&writer->table, file->path);
    wire_put_number(&writer->table, file->role);
    wire_put_number(&writer->table, file->withheld);
    wire_put_hash(&writer->table, file->text_hash);
    wire_put_hash(&writer->table, file->variant);
    put_blob(&writer->table, writer->text);
    put_blob(&writer->table, facts);
    totals->files += !is_repeated;
    totals->occurrences += source.facts.occurrences.count;
    source_release(&source);
    buffer_release(&fragment);
    return written;
}

static bool write_all(Writer *writer, const LinkInput *input, LinkTotals *totals, Error *error)
{
    const char format = FORMAT;
    bool written = secrets_find(&writer->secrets, input, error) &&
                   write_bytes(writer, slice_of(SHARD_MAGIC), error) &&
                   write_bytes(writer, (Slice){&format, 1}, error);
    for (size_t i = 0; written && i < input->files.count; i++)
        written = write_file(writer, input, &input->files.items[i], totals, error);
    Blob table = {0};
    if (!written || !write_blob(writer, buffer_slice(&writer->table), &table, error))
        return false;
    buffer_set_length(&writer->packed, 0);
    wire_put_hash(&writer->packed, table.offset);
    wire_put_hash(&writer->packed, table.hash);
    return write_bytes(writer, buffer_slice(&writer->packed), error);
}

/* It is hidden, so that a pattern for the shards does not match what a killed task left. */
static const char *draft_path(Arena *arena, const char *path)
{
    return arena_format(arena, "%s/.%s.tmp", path_folder(arena, path), path_name(path));
}

/* A shard that was cut short may have only a part of the magic text, or none. */
static bool check_replaced(const char *path, Error *error)
{
    Buffer start = {0};
    bool may_replace = !file_exists(path) || (file_read_start(path, strlen(SHARD_MAGIC), &start) &&
                                              memcmp(start.data, SHARD_MAGIC, start.length) == 0);
    buffer_release(&start);
    return may_replace ||
           error_set(error,
                     "%s is not a shard, so it was left alone; name another file with --output, "
                     "or remove it",
                     path);
}

bool shard_may_replace(const char *path, Error *error)
{
    Arena arena = {0};
    bool may = check_replaced(path, error) && check_replaced(draft_path(&arena, path), error);
    arena_release(&arena);
    return may;
}

bool shard_write(const char *path, const ShardHeader *header, const LinkInput *input,
                 LinkTotals *totals, Error *error)
{
    Arena arena = {0};
    const char *draft = draft_path(&arena, path);
    mode_t denied = input->denied_bits;
    vector_each (file, &input->files)
        denied |= file->withheld ? S_IRWXG | S_IRWXO : 0;
    Writer writer = {.path = path, .descriptor = durable_create(draft, path, denied, error)};
    *totals = (LinkTotals){0};
    put_header(&writer.table, header, file_identity(draft), input);
    bool written = writer.descriptor >= 0 &&
                   durable_finish(writer.descriptor, write_all(&writer, input, totals, error),
                                  draft, path, error);
    totals->index_bytes = writer.length;
    secrets_release(&writer.secrets);
    buffer_release(&writer.table);
    buffer_release(&writer.packed);
    arena_release(&arena);
    return written;
}

/* ---- Reading ---- */

static bool damaged(const char *path, Error *error)
{
    return error_set(error, "the shard %s is damaged or cut short; run its task again", path);
}

static bool foreign(const char *path, Error *error)
{
    return error_set(error, "the shard %s was written by another version of refscope", path);
}

static bool read_at(const char *path, uint64_t offset, uint64_t length, Buffer *bytes, Error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_set_system(error, "cannot read the shard %s", path);
    uint64_t size = (uint64_t)lseek(descriptor, 0, SEEK_END);
    buffer_set_length(bytes, 0);
    bool is_read = offset <= size && length <= size - offset &&
                   file_read_at(descriptor, offset, length, bytes);
    close(descriptor);
    return is_read || damaged(path, error);
}

static bool read_packed(const char *path, Blob blob, Buffer *packed, Error *error)
{
    return read_at(path, blob.offset, blob.length, packed, error) &&
           (hash_slice(buffer_slice(packed)) == blob.hash || damaged(path, error));
}

bool shard_read(const char *path, Blob blob, Buffer *bytes, Error *error)
{
    Buffer packed = {0};
    bool read =
        read_packed(path, blob, &packed, error) &&
        (frame_unpack(bytes, buffer_slice(&packed), FRAGMENT_SIZE_LIMIT) || damaged(path, error));
    buffer_release(&packed);
    return read;
}

static Blob get_blob(Reader *reader)
{
    Blob blob = {.offset = wire_number(reader)};
    blob.length = wire_number(reader);
    blob.hash = wire_hash(reader);
    return blob;
}

static LinkUnit get_unit(Reader *reader, bool is_guessed)
{
    LinkUnit unit = {.path = wire_string(reader), .is_guessed = is_guessed};
    unit.outcome = (UnitOutcome)wire_index(reader, UNIT_OUTCOME_COUNT);
    unit.reason = wire_string(reader);
    return unit;
}

static void get_guesses(Shard *shard, Reader *reader)
{
    shard->guess_limit = wire_number(reader);
    shard->declines_to_guess = wire_number(reader);
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        LinkGuess guess = {.unit = get_unit(reader, true)};
        guess.is_header = wire_number(reader);
        wire_hashes(reader, &guess.variants);
        vector_push(&shard->guesses, guess);
    }
}

static bool decode_table(Shard *shard, Error *error)
{
    Reader table = wire_reader(buffer_slice(&shard->contents));
    Reader *reader = &table;
    ShardHeader *header = &shard->header;
    if (!string_equal(wire_string(reader), REFSCOPE_VERSION))
        return foreign(shard->path, error);
    header->count = wire_u32(reader);
    header->number = wire_index(reader, header->count);
    header->work = wire_hash(reader);
    header->units = wire_number(reader);
    header->compiler = wire_string(reader);
    header->settings = wire_string(reader);
    uint64_t identity = wire_hash(reader);
    shard->is_own = identity && identity == file_identity(shard->path);
    wire_hashes(reader, &header->own);
    header->audience.kind = (AudienceKind)wire_index(reader, AUDIENCE_OWNER + 1);
    header->audience.group = wire_u32(reader);
    tree_decode(&shard->tree, reader);
    if (!checkout_decode(&shard->checkout, wire_slice(reader)))
        wire_fail(reader);
    shard->embeds_withheld = wire_number(reader);
    shard->guess_read_withheld = wire_number(reader);
    shard->has_names = wire_number(reader);
    shard->parsed = wire_u32(reader);
    shard->shared = wire_u32(reader);
    for (size_t left = wire_count(reader); left && !reader->damaged; left--)
        vector_push(&shard->units, get_unit(reader, false));
    get_guesses(shard, reader);
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        ShardFile file = {.file.path = wire_string(reader)};
        file.file.role = (FileRole)wire_index(reader, FILE_ROLE_COUNT);
        file.file.withheld = (Withheld)wire_index(reader, WITHHELD_COUNT);
        file.file.text_hash = wire_hash(reader);
        file.file.variant = wire_hash(reader);
        file.text = get_blob(reader);
        file.facts = get_blob(reader);
        vector_push(&shard->files, file);
    }
    return wire_done(reader) || damaged(shard->path, error);
}

static bool find_table(const char *path, Buffer *bytes, Blob *table, Error *error)
{
    FileStamp stamp;
    if (!file_stamp(path, &stamp))
        return file_exists(path) ? error_set(error, "%s is not a shard, nor any regular file", path)
                                 : error_set(error, "the shard %s is missing", path);
    if (!read_at(path, 0, strlen(SHARD_MAGIC) + 1, bytes, error))
        return false;
    if (!slice_starts_with(buffer_slice(bytes), SHARD_MAGIC))
        return error_set(error, "%s is not a shard, or is damaged at its start", path);
    if (bytes->data[strlen(SHARD_MAGIC)] != FORMAT)
        return foreign(path, error);
    if (!read_at(path, stamp.size - TRAILER_SIZE, TRAILER_SIZE, bytes, error))
        return false;
    Reader trailer = wire_reader(buffer_slice(bytes));
    table->offset = wire_hash(&trailer);
    table->hash = wire_hash(&trailer);
    table->length = stamp.size - TRAILER_SIZE - table->offset;
    return true;
}

bool shard_open(Shard *shard, const char *path, Error *error)
{
    *shard = (Shard){.path = path};
    Buffer bytes = {0};
    Blob table = {0};
    bool is_whole = find_table(path, &bytes, &table, error) &&
                    shard_read(path, table, &shard->contents, error) && decode_table(shard, error);
    for (size_t i = 0; is_whole && i < shard->files.count; i++)
        is_whole = read_packed(path, shard->files.items[i].text, &bytes, error) &&
                   read_packed(path, shard->files.items[i].facts, &bytes, error);
    buffer_release(&bytes);
    return is_whole;
}

void shard_release(Shard *shard)
{
    buffer_release(&shard->contents);
    vector_release(&shard->header.own);
    tree_release(&shard->tree);
    checkout_release(&shard->checkout);
    vector_release(&shard->units);
    vector_each (guess, &shard->guesses)
        vector_release(&guess->variants);
    vector_release(&shard->guesses);
    vector_release(&shard->files);
}
