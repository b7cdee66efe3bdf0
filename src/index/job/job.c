#include "index/job/job.h"

#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static void put_optional(Buffer *out, const char *text)
{
    wire_put_string(out, text ? text : "");
}

void dialect_release(Dialect *dialect)
{
    vector_release(&dialect->flags);
    vector_release(&dialect->macros);
    vector_release(&dialect->fallback);
    vector_release(&dialect->system_folders);
}

static void dialect_encode(const Dialect *dialect, Buffer *out)
{
    wire_put_number(out, dialect->language);
    wire_put_strings(out, &dialect->flags);
    wire_put_strings(out, &dialect->macros);
    wire_put_strings(out, &dialect->fallback);
    wire_put_strings(out, &dialect->system_folders);
    put_optional(out, dialect->built_ins);
}

static void dialect_decode(Dialect *dialect, Reader *reader)
{
    dialect->language = (Language)wire_index(reader, LANGUAGE_OTHER);
    wire_strings(reader, &dialect->flags);
    wire_strings(reader, &dialect->macros);
    wire_strings(reader, &dialect->fallback);
    wire_strings(reader, &dialect->system_folders);
    dialect->built_ins = wire_string(reader);
}

void job_release(Job *job)
{
    tree_release(&job->tree);
    dialect_release(&job->dialect);
    toolchain_release(&job->toolchain);
    vector_release(&job->macros);
    vector_release(&job->includes);
    vector_release(&job->forced);
    vector_release(&job->varying);
    vector_release(&job->layers);
}

void job_encode(const Job *job, Buffer *out)
{
    wire_put_number(out, job->kind);
    tree_encode(&job->tree, out);
    dialect_encode(&job->dialect, out);
    toolchain_encode(&job->toolchain, out);
    put_optional(out, job->file);
    wire_put_strings(out, &job->macros);
    wire_put_strings(out, &job->includes);
    wire_put_strings(out, &job->forced);
    wire_put_strings(out, &job->varying);
    wire_put_slice(out, job->plan);
    put_optional(out, job->prelude_folder);
    wire_put_number(out, job->layers.count);
    vector_each (layer, &job->layers)
        wire_put_hash(out, *layer);
    wire_put_hash(out, job->id);
    wire_put_number(out, job->starts_warm);
    wire_put_number(out, job->has_modules);
    wire_put_slice(out, job->modules);
}

bool job_decode(Job *job, Slice bytes)
{
    Reader reader = wire_reader(bytes);
    *job = (Job){.kind = (JobKind)wire_index(&reader, JOB_KIND_COUNT)};
    tree_decode(&job->tree, &reader);
    dialect_decode(&job->dialect, &reader);
    toolchain_decode(&job->toolchain, &reader);
    job->file = wire_string(&reader);
    wire_strings(&reader, &job->macros);
    wire_strings(&reader, &job->includes);
    wire_strings(&reader, &job->forced);
    wire_strings(&reader, &job->varying);
    job->plan = wire_slice(&reader);
    job->prelude_folder = wire_string(&reader);
    for (size_t left = wire_count(&reader); left; left--)
        vector_push(&job->layers, wire_hash(&reader));
    job->id = wire_hash(&reader);
    job->starts_warm = wire_number(&reader) != 0;
    job->has_modules = wire_number(&reader) != 0;
    job->modules = wire_slice(&reader);
    return wire_done(&reader);
}

void reply_release(Reply *reply)
{
    vector_release(&reply->culprits);
    vector_release(&reply->bad_lines);
    vector_release(&reply->fixed_names);
    dialect_release(&reply->dialect);
    manifest_release(&reply->manifest);
    vector_release(&reply->fragments);
}

void reply_encode(const Reply *reply, Buffer *out)
{
    wire_put_number(out, reply->status);
    put_optional(out, reply->reason);
    wire_put_strings(out, &reply->culprits);
    wire_put_number(out, reply->bad_lines.count);
    vector_each (line, &reply->bad_lines)
        wire_put_number(out, *line);
    wire_put_strings(out, &reply->fixed_names);
    wire_put_number(out, reply->errs_anyway);
    wire_put_slice(out, reply->plan);
    dialect_encode(&reply->dialect, out);
    put_optional(out, reply->compiler);
    wire_put_hash(out, reply->identity);
    wire_put_number(out, reply->gains_by_warm_starts);
    manifest_encode(&reply->manifest, out);
    wire_put_number(out, reply->fragments.count);
    vector_each (fragment, &reply->fragments) {
        wire_put_hash(out, fragment->hash);
        wire_put_slice(out, fragment->compressed);
    }
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        wire_put_number(out, reply->microseconds[phase]);
    wire_put_number(out, reply->peak_memory);
}

bool reply_decode(Reply *reply, Slice bytes)
{
    Reader reader = wire_reader(bytes);
    *reply = (Reply){.status = (ReplyStatus)wire_index(&reader, REPLY_STATUS_COUNT)};
    reply->reason = wire_string(&reader);
    wire_strings(&reader, &reply->culprits);
    for (size_t left = wire_count(&reader); left; left--)
        vector_push(&reply->bad_lines, wire_u32(&reader));
    wire_strings(&reader, &reply->fixed_names);
    reply->errs_anyway = wire_number(&reader) != 0;
    reply->plan = wire_slice(&reader);
    dialect_decode(&reply->dialect, &reader);
    reply->compiler = wire_string(&reader);
    reply->identity = wire_hash(&reader);
    reply->gains_by_warm_starts = wire_number(&reader) != 0;
    manifest_decode(&reply->manifest, &reader);
    for (size_t left = wire_count(&reader); left && !reader.damaged; left--) {
        PackedFragment fragment = {.hash = wire_hash(&reader)};
        fragment.compressed = wire_slice(&reader);
        vector_push(&reply->fragments, fragment);
    }
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        reply->microseconds[phase] = wire_number(&reader);
    reply->peak_memory = wire_number(&reader);
    return wire_done(&reader);
}

bool message_send(int descriptor, Slice message)
{
    Buffer header = {0};
    wire_put_hash(&header, message.length);
    bool sent =
        file_write_all(descriptor, buffer_slice(&header)) && file_write_all(descriptor, message);
    buffer_release(&header);
    return sent;
}

static bool read_exactly(int descriptor, Buffer *bytes, size_t length)
{
    buffer_set_length(bytes, 0);
    while (bytes->length < length) {
        size_t wanted = MIN(length - bytes->length, (size_t)1 << 20);
        ssize_t got = read(descriptor, buffer_reserve(bytes, wanted), wanted);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        if (got > 0)
            buffer_set_length(bytes, bytes->length + (size_t)got);
    }
    return true;
}

bool message_receive(int descriptor, Buffer *message)
{
    if (!read_exactly(descriptor, message, MESSAGE_HEADER_SIZE))
        return false;
    Reader reader = wire_reader(buffer_slice(message));
    return read_exactly(descriptor, message, wire_hash(&reader));
}

const char *prelude_path(Arena *arena, const char *folder, uint64_t id, const char *extension)
{
    return arena_format(arena, "%s/%016" PRIx64 ".%s", folder, id, extension);
}

PreludeFiles prelude_files(const char *folder, uint64_t id)
{
    static const char *const extensions[] = {"pch", "record"};
    PreludeFiles files = {0};
    Arena arena = {0};
    bool are_there = true;
    for (size_t i = 0; are_there && i < COUNT_OF(extensions); i++) {
        const char *path = prelude_path(&arena, folder, id, extensions[i]);
        FileStamp stamp = {0};
        uint64_t hash = 0;
        Error ignored; /* The prelude is then made again. */
        are_there = file_stamp(path, &stamp) && file_hash(path, &hash, &ignored);
        files.hash = hash_add_number(files.hash, hash);
        files.changed = hash_add_number(files.changed, (uint64_t)stamp.changed);
    }
    arena_release(&arena);
    return are_there ? files : (PreludeFiles){0};
}
