#include "index/job/module_sources.h"

void module_source_encode(const ModuleSource *source, Buffer *out)
{
    wire_put_string(out, source->name);
    wire_put_string(out, source->file);
    wire_put_number(out, source->has_command);
    wire_put_strings(out, &source->macros);
    wire_put_strings(out, &source->includes);
    wire_put_strings(out, &source->forced);
}

void module_sources_decode(ModuleSources *sources, Slice bytes)
{
    for (Reader reader = wire_reader(bytes); !reader.damaged && !wire_done(&reader);) {
        ModuleSource source = {.name = wire_string(&reader)};
        source.file = wire_string(&reader);
        source.has_command = wire_number(&reader) != 0;
        wire_strings(&reader, &source.macros);
        wire_strings(&reader, &source.includes);
        wire_strings(&reader, &source.forced);
        vector_push(sources, source);
    }
}

void module_sources_release(ModuleSources *sources)
{
    vector_each (source, sources) {
        vector_release(&source->macros);
        vector_release(&source->includes);
        vector_release(&source->forced);
    }
    vector_release(sources);
}
