/* The parameters of the questions, each defined once, and the reading that many of them share. */
#include "questions/ask.h"

#include "query/calls/chains.h"
#include "query/core/target.h"

#define TARGET_HELP                                                                                \
    "TARGET is NAME (plain or qualified), FILE:NAME, FILE:LINE:NAME, FILE:LINE:COLUMN,\n"          \
    "id:ID, or FILE:LINE for the definition around that line. FILE is a path from\n"               \
    "here, a path in the index, or the end of one.\n"

const Parameter target_operand = {
    .name = "target",
    .type = PARAMETER_TARGET,
    .placeholder = "TARGET",
    .help = TARGET_HELP,
    .if_missing = "a target is needed, such as a symbol's name",
};

const Parameter variable_operand = {
    .name = "target",
    .type = PARAMETER_TARGET,
    .placeholder = "TARGET",
    .help = TARGET_HELP,
    .if_missing = "a target is needed, such as a variable's name",
};

const Parameter from_operand = {
    .name = "target",
    .type = PARAMETER_TARGET,
    .placeholder = "FROM",
    .help = "FROM and TO are targets.\n" TARGET_HELP,
    .if_missing = "a target is needed: the function at which the chain starts",
};

const Parameter to_operand = {
    .name = "to",
    .type = PARAMETER_TARGET,
    .placeholder = "TO",
    .if_missing = "to is needed: the function at which the chain ends",
};

const Parameter file_operand = {
    .name = "target",
    .type = PARAMETER_PATH,
    .placeholder = "FILE",
    .help = "FILE is a path from here, a path in the index, or the end of one.\n",
    .if_missing = "a target is needed: the path of a file",
};

const Parameter included_operand = {
    .name = "target",
    .type = PARAMETER_PATH,
    .placeholder = "FILE",
    .help = "FILE is a path from here, a path in the index, or the end of one. FILE:LINE keeps\n"
            "only the #include lines that read that line of a file without a guard.\n",
    .if_missing = "a target is needed: the path of a file",
};

const Parameter folder_operand = {
    .name = "target",
    .type = PARAMETER_PATH,
    .placeholder = "PATH",
    .help = "PATH is a file or a folder, and defaults to the whole tree.\n",
    .is_optional = true,
};

const Parameter search_operand = {
    .name = "q",
    .type = PARAMETER_TEXT,
    .placeholder = "QUERY",
    .help = "QUERY is literal text, or /a regular expression/. Filters may stand before or\n"
            "after it, in the same argument: path:PART, -path:PART, kind:function (or symbol,\n"
            "file, text, ...) and case:yes or case:no.\n",
    .mcp_name = "query",
    .if_missing = "a search needs q, the text to look for",
};

const Parameter revision_operand = {
    .name = "target",
    .type = PARAMETER_TEXT,
    .placeholder = "REVISION",
    .help = "REVISION is a git revision to compare the indexed text with, by default HEAD.\n"
            "It may also be a range: A..B, or A...B for what B has done since it left A.\n",
    .is_optional = true,
};

const Parameter lines_operand = {
    .name = "target",
    .type = PARAMETER_PATH,
    .placeholder = "FILE",
    .help = "FILE is a path from here, a path in the index, or the end of one. FILE:LINE and\n"
            "FILE:FIRST-LAST choose lines.\n",
    .if_missing = "a target is needed: the path of a file",
};

const Parameter old_version_operand = {
    .name = "target",
    .type = PARAMETER_TEXT,
    .placeholder = "OLD",
    .help = "OLD is a kept version.\n",
    .if_missing = "a target is needed: the older version",
};

const Parameter new_version_operand = {
    .name = "to",
    .type = PARAMETER_TEXT,
    .placeholder = "NEW",
    .help = "NEW is another, by default the current index, which is also called current.\n",
    .is_optional = true,
};

const Parameter rev_option = {
    .name = "rev",
    .type = PARAMETER_TEXT,
    .placeholder = "VERSION",
    .help = "use this kept version, and not the current index",
};

const Parameter remove_option = {
    .name = "remove",
    .type = PARAMETER_TEXT,
    .placeholder = "VERSION",
    .help = "delete this version",
};

const Parameter exported_option = {
    .name = "exported",
    .type = PARAMETER_FLAG,
    .help = "only the functions and variables that other programs may use",
};

const Parameter limit_option = {
    .name = "limit",
    .type = PARAMETER_NUMBER,
    .placeholder = "N",
    .help = "give at most N results; 0 for all",
};

const Parameter offset_option = {
    .name = "offset",
    .type = PARAMETER_NUMBER,
    .placeholder = "N",
    .help = "skip the first N results",
};

const Parameter role_option = {
    .name = "role",
    .type = PARAMETER_WORD,
    .placeholder = "ROLE",
    .help = "only read, write, call or address",
    .repeats = true,
    .words = WORDS("read", "write", "call", "address"),
};

const Parameter path_option = {
    .name = "path",
    .type = PARAMETER_TEXT,
    .placeholder = "PART",
    .help = "only in paths that have PART; also a glob, ^START, END$ and -NOT",
};

const Parameter origin_option = {
    .name = "origin",
    .type = PARAMETER_WORD,
    .placeholder = "ORIGIN",
    .help = "only in written or in generated files",
    .words = WORDS("written", "generated"),
};

const Parameter everywhere_option = {
    .name = "everywhere",
    .type = PARAMETER_FLAG,
    .help = "add what only its name ties to it, in code that the build skips",
};

const Parameter built_option = {
    .name = "built",
    .type = PARAMETER_FLAG,
    .help = "only what the build's own commands compile",
};

const Parameter depth_option = {
    .name = "depth",
    .type = PARAMETER_NUMBER,
    .placeholder = "N",
    .help = "follow calls for N steps (default: 1, and 3 for a tree)",
    .least = 1,
};

const Parameter tree_option = {
    .name = "tree",
    .type = PARAMETER_FLAG,
    .help = "put each call under the one that it goes on from",
};

const Parameter direct_option = {
    .name = "direct",
    .type = PARAMETER_FLAG,
    .help = "leave out indirect calls",
};

const Parameter via_option = {
    .name = "via",
    .type = PARAMETER_FLAG,
    .help = "show how a function gets to each call through a pointer",
};

const Parameter chains_option = {
    .name = "limit",
    .type = PARAMETER_NUMBER,
    .placeholder = "N",
    .help = "give at most N chains, up to 100 (default: 1)",
    .least = 1,
    .most = MOST_CHAINS,
};

const Parameter doubtful_option = {
    .name = "doubtful",
    .type = PARAMETER_FLAG,
    .help = "list what may be needed though unused, and why",
};

const Parameter only_generated_option = {
    .name = "only-generated",
    .type = PARAMETER_FLAG,
    .help = "list what only generated code uses",
};

const Parameter kind_option = {
    .name = "kind",
    .type = PARAMETER_WORD,
    .placeholder = "KIND",
    .help = "only symbols of that kind, such as function or macro",
    .repeats = true,
    .words = WORDS("function", "method", "constructor", "destructor", "variable", "field", "class",
                   "struct", "union", "enum", "enumerator", "typedef", "concept", "macro",
                   "multiclass", "record", "defm"),
};

const Parameter where_option = {
    .name = "where",
    .type = PARAMETER_TEXT,
    .placeholder = "CONDITION",
    .help = "COLUMN=VALUE or COLUMN~NAME",
    .repeats = true,
};

const Parameter sort_option = {
    .name = "sort",
    .type = PARAMETER_TEXT,
    .placeholder = "COLUMN",
    .help = "order the rows by it; -COLUMN for descending",
};

const Parameter names_option = {
    .name = "names",
    .type = PARAMETER_FLAG,
    .help = "in CSV, add a column with the names behind each column of flags",
};

const Parameter regex_option = {
    .name = "regex",
    .type = PARAMETER_FLAG,
    .help = "take QUERY as a regular expression",
};

const Parameter git_timeout_option = {
    .name = "timeout",
    .type = PARAMETER_NUMBER,
    .placeholder = "SECONDS",
    .help = "give up on git after this many seconds (default: 60)",
    .least = 1,
};

Paging inquiry_paging(const Inquiry *inquiry, unsigned default_limit)
{
    return (Paging){.offset = parameter_number(&inquiry->values, &offset_option, 0),
                    .limit = parameter_number(&inquiry->values, &limit_option, default_limit)};
}

bool inquiry_find_targets(const Inquiry *inquiry, const char *target, Answer *answer, Error *error)
{
    if (!query_target(inquiry->query, target, inquiry->working_folder, &answer->targets, error))
        return false;
    answer->has_targets = true;
    if (!answer->targets.count)
        answer->unknown_target = parameter_text(&inquiry->values, &target_operand);
    return true;
}

const char *const *inquiry_texts(const Inquiry *inquiry, const Parameter *option, size_t *count)
{
    for (*count = 0; parameter_nth(&inquiry->values, option, *count);)
        ++*count;
    const char **texts = (const char **)arena_allocate(inquiry->arena, *count, sizeof *texts);
    for (size_t i = 0; i < *count; i++)
        texts[i] = parameter_nth(&inquiry->values, option, i);
    return texts;
}

uint32_t inquiry_kinds(const Inquiry *inquiry)
{
    uint32_t kinds = 0;
    const char *name = NULL;
    for (size_t nth = 0; (name = parameter_nth(&inquiry->values, &kind_option, nth)); nth++)
        kinds |= 1U << symbol_kind_of_name(name);
    return kinds;
}

bool inquiry_reach(const Inquiry *inquiry, Reach *reach, Error *error)
{
    bool is_everywhere = parameter_is_set(&inquiry->values, &everywhere_option);
    bool is_built = parameter_is_set(&inquiry->values, &built_option);
    *reach = is_built ? REACH_BUILT : REACH_USUAL;
    if (is_everywhere)
        *reach = REACH_EVERYWHERE;
    return !(is_everywhere && is_built) ||
           error_set(error, "%severywhere and %sbuilt do not go together", inquiry->values.dashes,
                     inquiry->values.dashes);
}

FileFilter inquiry_files(const Inquiry *inquiry)
{
    return (FileFilter){parameter_text(&inquiry->values, &path_option),
                        origin_of_name(parameter_text(&inquiry->values, &origin_option))};
}

History inquiry_history(const Inquiry *inquiry)
{
    History history = {inquiry->query, inquiry->arena, inquiry->git, inquiry->asker};
    unsigned most = inquiry->git.timeout_seconds;
    unsigned seconds = parameter_number(&inquiry->values, &git_timeout_option, most);
    history.git.timeout_seconds = most ? MIN(seconds, most) : seconds;
    return history;
}
