#include "support/sharing.h"

#include "base/hash.h"
#include "base/path.h"

int sharing_set_up(void **state)
{
    void *scratch = NULL;
    if (scratch_set_up(&scratch))
        return -1;
    Sharing *sharing = memory_allocate(1, sizeof *sharing);
    sharing->scratch = scratch;
    sharing->tree.root = scratch_path(scratch, "tree");
    *state = sharing;
    return 0;
}

static void forget(Sharing *sharing)
{
    preprocessor_destroy(sharing->check.pp);
    check_release(&sharing->check);
    record_release(&sharing->record);
    sharing->record = (ParseRecord){0};
    sharing->check = (Check){.record = &sharing->record};
}

int sharing_tear_down(void **state)
{
    Sharing *sharing = *state;
    void *scratch = sharing->scratch;
    forget(sharing);
    free(sharing);
    return scratch_tear_down(&scratch);
}

static const char *write_in_tree(Sharing *sharing, const char *path, const char *text)
{
    return scratch_write(sharing->scratch, path_join(&sharing->scratch->arena, "tree", path), text);
}

void sharing_header(Sharing *sharing, const char *path, const char *text)
{
    unsigned guard = (unsigned)hash_string(path);
    write_in_tree(sharing, path,
                  arena_format(&sharing->scratch->arena, "#ifndef G%u\n#define G%u\n%s\n#endif\n",
                               guard, guard, text));
}

static void start_preprocessor(Sharing *sharing, const char *flag)
{
    Trace *trace = &sharing->record.trace;
    Preprocessor *pp = sharing->check.pp = preprocessor_create(trace, &sharing->tree, NULL, NULL);
    if (!sharing->record.ends.count) {
        preprocessor_define_built_ins(pp, "__STDC__ 1\n");
        sharing->record.built_in_events = trace->events.count;
    }
    preprocessor_trace_uses(pp);
    bool is_folder = flag && string_starts_with(flag, "-I");
    const char *include = arena_format(&sharing->scratch->arena, "-I%s/%s", sharing->tree.root,
                                       is_folder ? flag + strlen("-I") : "");
    const char *system = scratch_path(sharing->scratch, "system");
    search_set_folders(preprocessor_search(pp), trace, &include, is_folder,
                       &(Strings){&system, 1, 1});
    if (flag && !is_folder)
        preprocessor_apply_flag(pp, flag, false);
}

void sharing_prelude(Sharing *sharing, const char *flag, const char *text)
{
    forget(sharing);
    const char *path = write_in_tree(sharing, "prelude.h", text);
    start_preprocessor(sharing, flag);
    assert_true(preprocessor_scan_main(sharing->check.pp, path));
}

void sharing_unit(Sharing *sharing, const char *flag, const char *text)
{
    Error error;
    const char *saved = scratch_path(sharing->scratch, "record");
    record_finish_layer(&sharing->record);
    assert_true(record_save(&sharing->record, saved, &error));
    forget(sharing);
    assert_true(record_load(&sharing->record, saved, &error));

    const char *path = write_in_tree(sharing, "main.c", text);
    start_preprocessor(sharing, flag);
    assert_true(preprocessor_scan_main(sharing->check.pp, path));
    check_replay(&sharing->check, trace_file(&sharing->record.trace, &sharing->tree, path));
}

const char *sharing_verdict(Sharing *sharing)
{
    record_finish_layer(&sharing->record);
    check_symbols(&sharing->check);
    return sharing->check.failed ? sharing->check.reason.message : "accepted";
}

uint32_t sharing_part(Sharing *sharing, const char *path)
{
    const Trace *trace = &sharing->record.trace;
    uint32_t last = NONE;
    for (uint32_t part = 0; part < trace->parts.count; part++) {
        uint32_t home = trace->parts.items[part].home;
        if (home != NONE && string_equal(trace_index_path(trace, home), path))
            last = part;
    }
    assert_int_not_equal(last, NONE);
    return last;
}

const char *sharing_culprits(Sharing *sharing)
{
    const char *paths = "";
    vector_each (file, &sharing->check.culprits)
        paths = arena_format(&sharing->scratch->arena, "%s%s%s", paths, *paths ? " " : "",
                             trace_index_path(&sharing->record.trace, *file));
    return paths;
}
