/* The table of commands. Dispatch, the checks on a command line and help all come from it. */
#include "faces/cli/command.h"

#include "text/nearest.h"

#define EVERYWHERE (OPTION_BIT(OPTION_INDEX) | OPTION_BIT(OPTION_HELP))
#define PAGED                                                                                      \
    (EVERYWHERE | OPTION_BIT(OPTION_JSON) | OPTION_BIT(OPTION_LIMIT) | OPTION_BIT(OPTION_OFFSET))
#define LISTING (PAGED | OPTION_BIT(OPTION_CONTEXT))

#define TARGET_HELP                                                                                \
    "\nTARGET is NAME (plain or qualified), FILE:NAME, FILE:LINE:NAME, FILE:LINE:COLUMN\n"         \
    "or id:ID. FILE is a path from here, a path in the index, or the end of one.\n"

/* What all the questions about a target have in common. */
#define QUESTION                                                                                   \
    .operands = "TARGET", .least_operands = 1, .most_operands = 1, .run = run_question, .asks = true

const Command commands[] = {
    {
        .name = "index",
        .operands = "[PATH...]",
        .most_operands = SIZE_MAX,
        .summary = "build the index, or bring it up to date",
        .details =
            "PATH is a compile_commands.json, a folder that has one (also in build/), or a\n"
            "source tree without one. Several databases are several configurations of one\n"
            "tree. The index goes to ROOT/.refscope. Without PATH, the last run is repeated,\n"
            "and the first takes the working folder. --exclude and --tablegen hold until\n"
            "--forget.\n",
        .options =
            EVERYWHERE | OPTION_BIT(OPTION_ROOT) | OPTION_BIT(OPTION_JOBS) |
            OPTION_BIT(OPTION_SHARE) | OPTION_BIT(OPTION_COMPILED_ONLY) |
            OPTION_BIT(OPTION_EXCLUDE) | OPTION_BIT(OPTION_TIMEOUT) | OPTION_BIT(OPTION_MEMORY) |
            OPTION_BIT(OPTION_CACHE_SIZE) | OPTION_BIT(OPTION_SHARD) | OPTION_BIT(OPTION_OUTPUT) |
            OPTION_BIT(OPTION_PROFILE) | OPTION_BIT(OPTION_TABLEGEN) | OPTION_BIT(OPTION_FORGET),
        .run = run_index,
    },
    {
        .name = "link",
        .operands = "SHARD...",
        .least_operands = 1,
        .most_operands = SIZE_MAX,
        .summary = "build the index from the shards of a cluster run",
        .details =
            "Each SHARD is the --output of one `refscope index --shard K/N`, and all N are\n"
            "needed. The index goes to ROOT/.refscope, or without the tree to ./.refscope.\n",
        .options = EVERYWHERE | OPTION_BIT(OPTION_FORGET),
        .run = run_link,
    },
    {
        .name = "serve",
        .operands = "",
        .summary = "browse the code in a web browser",
        .details = "Prints the URL, then serves until it is interrupted.\n",
        .options = EVERYWHERE | OPTION_BIT(OPTION_LISTEN) | OPTION_BIT(OPTION_BASE_PATH) |
                   OPTION_BIT(OPTION_ACCESS_LOG) | OPTION_BIT(OPTION_TIMEOUT),
        .run = run_serve,
    },
    {
        .name = "export",
        .operands = "FORMAT OUTPUT",
        .least_operands = 2,
        .most_operands = 2,
        .summary = "write a static site, a SCIP index or a tags file",
        .details =
            "FORMAT is html, scip or ctags. For html, OUTPUT is a folder that is new, empty\n"
            "or an earlier export: open its index.html, or put it on a static host. For the\n"
            "others it is a file.\n",
        .options = EVERYWHERE,
        .run = run_export,
    },
    {
        .name = "def",
        .summary = "where a symbol is defined",
        .details = "A symbol with no definition in the index gives its declarations.\n" TARGET_HELP,
        .options = LISTING,
        QUESTION,
    },
    {
        .name = "decls",
        .summary = "where it is declared",
        .details = "Lists the declarations that are not definitions.\n" TARGET_HELP,
        .options = LISTING,
        QUESTION,
    },
    {
        .name = "refs",
        .summary = "where it is used",
        .details = "Definitions and declarations are not uses. A name in a macro's body is a use\n"
                   "on the body's line.\n" TARGET_HELP,
        .options =
            LISTING | OPTION_BIT(OPTION_ROLE) | OPTION_BIT(OPTION_PATH) | OPTION_BIT(OPTION_ORIGIN),
        QUESTION,
    },
    {
        .name = "derived",
        .summary = "the classes that derive from a class",
        .details = "Lists the directly derived classes, each at its definition.\n" TARGET_HELP,
        .options = LISTING,
        QUESTION,
    },
    {
        .name = "overrides",
        .summary = "the methods that a method overrides",
        .details = "Lists the directly overridden methods, each at its definition.\n" TARGET_HELP,
        .options = LISTING,
        QUESTION,
    },
    {
        .name = "overriders",
        .summary = "the methods that override a method",
        .details = "Lists the direct overriders, each at its definition.\n" TARGET_HELP,
        .options = LISTING,
        QUESTION,
    },
    {
        .name = "callers",
        .summary = "the calls of a function",
        .details = "Calls that may reach it by virtual dispatch, or through a pointer that it is\n"
                   "stored in, are marked indirect.\n" TARGET_HELP,
        .options = LISTING | OPTION_BIT(OPTION_DEPTH),
        .remark = REMARK_CALLER,
        QUESTION,
    },
    {
        .name = "callees",
        .summary = "the calls that a function makes",
        .details = "The overriders that a virtual call may reach, and the functions stored in a\n"
                   "pointer that is called, are marked indirect.\n" TARGET_HELP,
        .options = LISTING | OPTION_BIT(OPTION_DEPTH),
        .remark = REMARK_CALLEE,
        QUESTION,
    },
    {
        .name = "origin",
        .summary = "what a generated symbol, row or line was made from",
        .details =
            "For TableGen that is the def and then each defm outward, in an index made with\n"
            "--tablegen. For other generators it is the line that #line names.\n" TARGET_HELP,
        .options = LISTING,
        QUESTION,
    },
    {
        .name = "unused",
        .operands = "[PATH]",
        .most_operands = 1,
        .summary = "definitions that nothing uses",
        .details = "PATH is a file or a folder, and defaults to the whole tree. Where the index\n"
                   "cannot be sure, as for a name in inactive code, only --doubtful lists it.\n",
        .options = LISTING | OPTION_BIT(OPTION_DOUBTFUL) | OPTION_BIT(OPTION_ONLY_GENERATED) |
                   OPTION_BIT(OPTION_ORIGIN),
        .run = run_question,
        .remark = REMARK_SYMBOL,
        .asks = true,
    },
    {
        .name = "table",
        .operands = "TARGET",
        .least_operands = 1,
        .most_operands = 1,
        .summary = "a static initialiser, as rows and named columns",
        .details =
            "COLUMN=VALUE compares with a cell's value or text, and COLUMN~NAME asks for a\n"
            "symbol that the cell names. COLUMN may also be index or label. An array inside\n"
            "a struct is TARGET.MEMBER.\n" TARGET_HELP,
        .options =
            PAGED | OPTION_BIT(OPTION_WHERE) | OPTION_BIT(OPTION_SORT) | OPTION_BIT(OPTION_CSV),
        .run = run_table,
        .asks = true,
    },
    {
        .name = "search",
        .operands = "QUERY",
        .least_operands = 1,
        .most_operands = 1,
        .summary = "symbols, file names and text, best first",
        .details =
            "QUERY is literal text, or /a regular expression/. Filters may stand before or\n"
            "after it, in the same argument: path:PART, -path:PART, kind:function (or symbol,\n"
            "file, text, ...) and case:yes or case:no. Put -- before a QUERY that starts with\n"
            "a dash. The default limit is 50.\n",
        .options = LISTING | OPTION_BIT(OPTION_REGEX),
        .run = run_search,
        .asks = true,
    },
    {
        .name = "impact",
        .operands = "[REVISION]",
        .most_operands = 1,
        .summary = "the symbols that a change touches, and their users",
        .details = "Compares the indexed text with a git revision, by default HEAD. Lists each\n"
                   "touched symbol's definitions, uses, callers, overriders and derived classes.\n",
        .options = LISTING | OPTION_BIT(OPTION_TIMEOUT),
        .run = run_impact,
        .remark = REMARK_SYMBOL,
        .asks = true,
    },
    {
        .name = "lsp",
        .operands = "",
        .summary = "answer an editor, as a language server",
        .details = "Speaks the Language Server Protocol on standard input and output.\n",
        .options = EVERYWHERE,
        .run = run_lsp,
    },
    {
        .name = "mcp",
        .operands = "",
        .summary = "answer a coding agent",
        .details = "Speaks the Model Context Protocol on standard input and output.\n",
        .options = EVERYWHERE,
        .run = run_mcp,
    },
    {
        .name = "status",
        .operands = "",
        .summary = "what the index holds, and which units failed",
        .details = "Names each unit that failed or had errors, with its first error.\n",
        .options = EVERYWHERE | OPTION_BIT(OPTION_JSON),
        .run = run_status,
        .asks = true,
    },
    {
        .name = "check",
        .operands = "[SHARD...]",
        .most_operands = SIZE_MAX,
        .summary = "verify the stored index, or shards",
        .details =
            "Reads all of the index and its cache, and changes nothing. Exits with 2 if the\n"
            "index or a SHARD is damaged. A damaged cache is only mentioned.\n",
        .options = EVERYWHERE | OPTION_BIT(OPTION_JSON),
        .run = run_check,
    },
    {
        .name = "dump",
        .operands = "",
        .summary = "every fact, one a line, for comparing indexes",
        .details = "Lines are sorted, and equal trees give equal dumps. The format may change.\n",
        .options = EVERYWHERE | OPTION_BIT(OPTION_ALL),
        .run = run_dump,
        .asks = true,
    },
};

const size_t command_count = COUNT_OF(commands);

const Command *command_find(const char *name, Error *error)
{
    Nearest nearest = {.typed = slice_of(name)};
    for (size_t i = 0; i < command_count; i++) {
        if (string_equal(commands[i].name, name))
            return &commands[i];
        nearest_offer(&nearest, commands[i].name);
    }
    if (nearest.best)
        error_format(error, "unknown command '%s'; did you mean %s?", name, nearest.best);
    else
        error_format(error, "unknown command '%s'; see refscope --help", name);
    return NULL;
}

static const char *find_parameter(const void *context, const char *name, size_t nth)
{
    const Invocation *invocation = context;
    const Strings *values = NULL;
    if (string_equal(name, "target") || string_equal(name, "q"))
        values = &invocation->operands;
    for (OptionId id = 0; !values && id < OPTION_COUNT; id++)
        if (string_equal(options[id].name, name))
            values = &invocation->arguments.values[id];
    if (!values || nth >= values->count)
        return NULL;
    return values->items[nth] ? values->items[nth] : "";
}

Parameters parameters_of(const Invocation *invocation)
{
    return (Parameters){find_parameter, invocation, "--", invocation->working_folder};
}
