#include "index/job/manifest.h"

#include "base/hash.h"

void manifest_release(Manifest *manifest)
{
    vector_release(&manifest->inputs);
    vector_release(&manifest->probes);
    vector_release(&manifest->layers);
}

void manifest_encode(const Manifest *manifest, Buffer *out)
{
    wire_put_string(out, manifest->first_error ? manifest->first_error : "");
    wire_put_string(out, manifest->posed_error ? manifest->posed_error : "");
    wire_put_hash(out, manifest->id);
    wire_put_hash(out, manifest->stamps);
    wire_put_hash(out, manifest->saved.hash);
    wire_put_hash(out, manifest->saved.changed);
    wire_put_number(out, manifest->modules);
    wire_put_number(out, manifest->place);
    wire_put_number(out, manifest->inputs.count);
    vector_each (input, &manifest->inputs) {
        wire_put_string(out, input->path);
        wire_put_hash(out, input->hash);
        wire_put_hash(out, input->fragment);
        wire_put_slice(out, input->parts);
    }
    wire_put_number(out, manifest->probes.count);
    vector_each (probe, &manifest->probes) {
        wire_put_string(out, probe->path);
        wire_put_string(out, probe->resolved);
        wire_put_number(out, probe->hash);
    }
    wire_put_number(out, manifest->layers.count);
    vector_each (layer, &manifest->layers) {
        wire_put_hash(out, layer->prelude);
        wire_put_slice(out, layer->counted);
    }
}

void manifest_decode(Manifest *manifest, Reader *reader)
{
    *manifest = (Manifest){.first_error = wire_string(reader)};
    manifest->posed_error = wire_string(reader);
    manifest->id = wire_hash(reader);
    manifest->stamps = wire_hash(reader);
    manifest->saved.hash = wire_hash(reader);
    manifest->saved.changed = wire_hash(reader);
    manifest->modules = wire_number(reader);
    manifest->place = wire_number(reader);
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        Input input = {.path = wire_string(reader)};
        input.hash = wire_hash(reader);
        input.fragment = wire_hash(reader);
        input.parts = wire_slice(reader);
        vector_push(&manifest->inputs, input);
    }
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        Probe probe = {.path = wire_string(reader)};
        probe.resolved = wire_string(reader);
        probe.hash = wire_number(reader);
        vector_push(&manifest->probes, probe);
    }
    for (size_t left = wire_count(reader); left && !reader->damaged; left--) {
        LayerUse layer = {.prelude = wire_hash(reader)};
        layer.counted = wire_slice(reader);
        vector_push(&manifest->layers, layer);
    }
}

uint64_t manifest_add_stamp(uint64_t stamps, uint64_t size, int64_t modified)
{
    return hash_add_number(stamps + size, (uint64_t)modified);
}
