/* #embed and __has_embed. libclang does not tell which file either found, and its versions differ
 * in where they look. So every place that may count is noted, whether it has the file or not. */
#include "index/preproc/state.h"

#include "base/path.h"

void preprocessor_set_embed_folders(Preprocessor *pp, const Strings *flags)
{
    pp->embed_folders.count = 0;
    vector_each (flag, flags)
        if (string_starts_with(*flag, "--embed-dir="))
            vector_push(&pp->embed_folders, *flag + strlen("--embed-dir="));
}

const Embeds *preprocessor_embeds(const Preprocessor *pp)
{
    return &pp->embeds;
}

static void look_in(Preprocessor *pp, const char *folder, const char *spelling)
{
    uint32_t name = trace_name(pp->trace, slice_of(folder));
    uint32_t found = search_try_folder(&pp->search, pp->trace, name, spelling);
    if (found != NONE)
        vector_push(&pp->embeds.found, found);
}

/* Reads the file's name. "x" is looked for beside its user, by that one's name and by where its
 * links lead, and then in the compiler's working folder, which is the root. */
static void look_for_file(Preprocessor *pp)
{
    Buffer name = {0};
    pp_read_header_name(pp, &name);
    if (pp->guide) {
        Arena arena = {0};
        const FileFrame *frame = &vector_last(&pp->frames);
        const char *spelling =
            arena_slice(&arena, slice_range(buffer_slice(&name), 1, name.length - 1));
        vector_push(&pp->embeds.users, frame->file);
        if (buffer_string(&name)[0] == '"' || path_is_absolute(spelling)) {

            look_in(pp, arena_string(&arena, trace_name_text(pp->trace, frame->folder)), spelling);
            look_in(pp, path_folder(&arena, trace_disk_path(pp->trace, frame->file)), spelling);
            look_in(pp, pp->tree->root, spelling);
        }
        vector_each (folder, &pp->embed_folders)
            look_in(pp, *folder, spelling);
        arena_release(&arena);
    } else if (pp->main_file == NONE) {
        pp->is_broken = true; /* A header is being tried for a prelude, which may embed nothing. */
    }
    buffer_release(&name);
}

/* Parameters such as limit(SIZE) are expanded only for the macros that they use. */
void pp_embed_directive(Preprocessor *pp, const Directive *directive)
{
    pp->reads_strings = true;
    pp_begin_operand(pp, &vector_last(&pp->frames), directive);
    look_for_file(pp);
    while (pp_next_expanded(pp).kind != TOKEN_END)
        continue;
    pp_end_operand(pp);
    pp->reads_strings = false;
}

void pp_has_embed(Preprocessor *pp)
{
    pp_next_expanded(pp);
    look_for_file(pp);
    for (size_t depth = 1; depth;) {
        PpToken token = pp_next_expanded(pp);
        if (token.kind == TOKEN_END)
            break;
        depth += pp_is_byte(&token, '(');
        depth -= pp_is_byte(&token, ')');
    }
}
