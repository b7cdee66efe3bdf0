#include "questions/catalog.h"

#include "query/core/path_filter.h"
#include "query/core/text.h"
#include "questions/ask.h"

#define COMMON &limit_option, &offset_option, &rev_option
#define REACH &everywhere_option, &built_option
#define CALLS &depth_option, &tree_option, &direct_option, &via_option, &path_option, &origin_option

/* An MCP tool's description is the summary and the details, so both must make sense alone. */
const QuestionRow questions[] = {
    {
        .usage.name = "def",
        .usage.summary = "where a symbol is defined",
        .usage.details =
            "Gives those that are known in the surest way: built, else guessed, else by name.\n"
            "A symbol with no definition in the index gives its declarations.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_DEFINITIONS,
    },
    {
        .usage.name = "decls",
        .usage.summary = "where a symbol is declared",
        .usage.details = "Lists the declarations that are not definitions.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_DECLARATIONS,
    },
    {
        .usage.name = "refs",
        .usage.summary = "where a symbol is used",
        .usage.details =
            "Definitions and declarations are not uses. A name in a macro's body is a use\n"
            "on the body's line.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(&role_option, &path_option, &origin_option, REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_REFERENCES,
    },
    {
        .usage.name = "members",
        .usage.summary = "the members of a class, struct, union or enumeration",
        .usage.details = "Lists them in the order of the source. Inherited members are left out.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_MEMBERS,
        .remark = REMARK_SYMBOL,
    },
    {
        .usage.name = "bases",
        .usage.summary = "the classes that a class derives from",
        .usage.details = "Lists the direct bases, each at its definition.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_BASES,
    },
    {
        .usage.name = "derived",
        .usage.summary = "the classes that derive from a class",
        .usage.details = "Lists the directly derived classes, each at its definition.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_DERIVED,
    },
    {
        .usage.name = "overrides",
        .usage.summary = "the methods that a method overrides",
        .usage.details = "Lists the directly overridden methods, each at its definition.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_OVERRIDES,
    },
    {
        .usage.name = "overriders",
        .usage.summary = "the methods that override a method",
        .usage.details = "Lists the direct overriders, each at its definition.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_about_target,
        .kind = ASK_OVERRIDERS,
    },
    {
        .usage.name = "callers",
        .usage.summary = "the calls of a function",
        .usage.details =
            "Calls that may reach it by virtual dispatch, or through a pointer that it is\n"
            "stored in or passed to, are marked indirect.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(CALLS, REACH, COMMON),
        .ask = ask_calls,
        .kind = ASK_CALLERS,
        .remark = REMARK_CALLER,
    },
    {
        .usage.name = "callees",
        .usage.summary = "the calls that a function makes",
        .usage.details =
            "The overriders that a virtual call may reach, and the functions stored in a\n"
            "pointer that is called, are marked indirect.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(CALLS, REACH, COMMON),
        .ask = ask_calls,
        .kind = ASK_CALLEES,
        .remark = REMARK_CALLEE,
    },
    {
        .usage.name = "path",
        .usage.summary = "a shortest chain of calls from one function to another",
        .usage.details =
            "Lists its calls in order. One that only may happen, by virtual dispatch or\n"
            "through a pointer, is marked indirect.\n",
        .usage.operands = PARAMETERS(&from_operand, &to_operand),
        .usage.options =
            PARAMETERS(&direct_option, &via_option, REACH, &chains_option, &rev_option),
        .ask = ask_path,
        .remark = REMARK_CALL,
    },
    {
        .usage.name = "includes",
        .usage.summary = "the files that a file includes",
        .usage.details =
            "Lists the files that the compiler found, in the order of the #include lines.\n",
        .usage.operands = PARAMETERS(&file_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_includes,
        .remark = REMARK_FILE,
    },
    {
        .usage.name = "includers",
        .usage.summary = "the files that include a file",
        .usage.details = "Lists each #include line that leads directly to it.\n",
        .usage.operands = PARAMETERS(&included_operand),
        .usage.options = PARAMETERS(REACH, COMMON),
        .ask = ask_includers,
    },
    {
        .usage.name = "expand",
        .usage.summary = "what a macro becomes at one place",
        .usage.details =
            "Gives one result for each distinct expansion that the build has there, with the\n"
            "definitions that tell it from the others. The default limit is 20.\n",
        .usage.operands = PARAMETERS(&place_operand),
        .usage.options = PARAMETERS(&steps_option, COMMON),
        .ask = ask_expand,
        .gives = ANSWER_REPORT,
    },
    {
        .usage.name = "origin",
        .usage.summary = "what a generated symbol, row or line was made from",
        .usage.details =
            "For TableGen that is the def and then each defm outward, in an index made with\n"
            "--tablegen. For other generators it is the line that #line names.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(COMMON),
        .ask = ask_origin,
    },
    {
        .usage.name = "unused",
        .usage.summary = "definitions that nothing uses",
        .usage.details =
            "Where the index cannot be sure, as for a name in inactive code, only --doubtful\n"
            "lists it.\n",
        .usage.operands = PARAMETERS(&folder_operand),
        .usage.options = PARAMETERS(&kind_option, &origin_option, &doubtful_option,
                                    &only_generated_option, COMMON),
        .ask = ask_unused,
        .remark = REMARK_SYMBOL,
    },
    {
        .usage.name = "table",
        .usage.summary = "a static initialiser, as rows and named columns",
        .usage.details =
            "COLUMN=VALUE compares with a cell's value or text, and COLUMN~NAME asks for a\n"
            "flag's bits or a symbol that the cell names. COLUMN may also be index or label,\n"
            "or A.B for the column B of the rows that A leads to. An array inside a struct\n"
            "is TARGET.MEMBER.\n",
        .usage.operands = PARAMETERS(&variable_operand),
        .usage.options = PARAMETERS(&where_option, &sort_option, &names_option, COMMON),
        .ask = ask_table,
        .gives = ANSWER_TABLE,
    },
    {
        .usage.name = "record",
        .usage.summary = "a TableGen record, with its fields and its encoding",
        .usage.details = "The fields that its target set come first. It needs an index made with\n"
                         "--tablegen.\n",
        .usage.operands = PARAMETERS(&record_operand),
        .usage.options = PARAMETERS(&root_option, COMMON),
        .ask = ask_record,
        .gives = ANSWER_REPORT,
    },
    {
        .usage.name = "records",
        .usage.summary = "the TableGen records of a class, or with some values",
        .usage.details =
            "FIELD=VALUE compares with a number, a string or a record's name. FIELD~WORD asks\n"
            "for a word in the value, or a field that is packed into it. The FIELD NAME is\n"
            "the record's name. It needs an index made with --tablegen.\n",
        .usage.options = PARAMETERS(&class_option, &field_condition_option, &root_option, COMMON),
        .ask = ask_records,
        .gives = ANSWER_REPORT,
    },
    {
        .usage.name = "search",
        .usage.summary = "symbols, file names and text, best first",
        .usage.details =
            "The default limit is 50. In a shell, put -- before a QUERY that starts with a\n"
            "dash.\n",
        .usage.operands = PARAMETERS(&search_operand),
        .usage.options = PARAMETERS(&regex_option, COMMON),
        .ask = ask_search,
        .gives = ANSWER_SEARCH,
    },
    {
        .usage.name = "blame",
        .usage.summary = "the commit that last changed each line",
        .usage.details =
            "Commits that .git-blame-ignore-revs lists are passed over. A line that the\n"
            "indexed commit lacks is not committed.\n",
        .usage.operands = PARAMETERS(&lines_operand),
        .usage.options = PARAMETERS(&git_timeout_option, COMMON),
        .ask = ask_blame,
        .gives = ANSWER_REPORT,
        .runs_git = true,
    },
    {
        .usage.name = "log",
        .usage.summary = "the commits that changed a definition or a file",
        .usage.details =
            "Lists them newest first, and follows edits and renamed files. TARGET may also\n"
            "be a FILE.\n",
        .usage.operands = PARAMETERS(&target_operand),
        .usage.options = PARAMETERS(&git_timeout_option, COMMON),
        .ask = ask_log,
        .gives = ANSWER_REPORT,
        .runs_git = true,
    },
    {
        .usage.name = "impact",
        .usage.summary = "the symbols that a change touches, and their users",
        .usage.details =
            "Gives a summary, and then for each touched symbol its definitions, uses,\n"
            "callers, overriders and derived classes.\n",
        .usage.operands = PARAMETERS(&revision_operand),
        .usage.options = PARAMETERS(&git_timeout_option, REACH, COMMON),
        .ask = ask_impact,
        .remark = REMARK_SYMBOL,
        .runs_git = true,
    },
    {
        .usage.name = "versions",
        .usage.summary = "the kept versions of the index",
        .usage.details = "`refscope index --save-as VERSION` keeps one, and --rev asks it.\n",
        .usage.options = PARAMETERS(COMMON),
        .owner_options = PARAMETERS(&remove_option),
        .ask = ask_versions,
        .gives = ANSWER_REPORT,
    },
    {
        .usage.name = "diff",
        .usage.summary = "the symbols that differ between two versions",
        .usage.details =
            "Lists what was added, removed and changed: a signature, value, size, offset,\n"
            "virtual method, body or table row. Moved lines are no change. A function that\n"
            "--path finds only by its declaration is compared without its body.\n",
        .usage.operands = PARAMETERS(&old_version_operand, &new_version_operand),
        .usage.options =
            PARAMETERS(&path_option, &kind_option, &origin_option, &exported_option, REACH, COMMON),
        .ask = ask_diff,
        .gives = ANSWER_REPORT,
    },
    {
        .usage.name = "status",
        .usage.summary = "what the index holds, and which units failed",
        .usage.details = "Names each unit that failed or had errors, with its first error.\n",
        .usage.options = PARAMETERS(&rev_option),
        .ask = ask_status,
        .gives = ANSWER_STATUS,
    },
};

const size_t question_count = COUNT_OF(questions);

const QuestionRow *question_find(const char *name)
{
    for (size_t i = 0; i < question_count; i++)
        if (string_equal(questions[i].usage.name, name))
            return &questions[i];
    return NULL;
}

typedef struct {
    const Usage *usage;
    ParameterList owner_options;
    const ParameterValues *values;
} ListedValues;

/* A URL may carry any argument. One that the row does not list was not checked, so it must not
 * reach a function that several rows share: `def?role=x` is just `def`. */
static const char *find_if_listed(const void *context, const Parameter *parameter, size_t nth)
{
    const ListedValues *listed = context;
    const Parameter *own = parameters_find(listed->usage->operands, parameter->name);
    if (!own)
        own = parameters_find(listed->usage->options, parameter->name);
    if (!own)
        own = parameters_find(listed->owner_options, parameter->name);
    return own ? parameter_nth(listed->values, own, nth) : NULL;
}

bool question_ask(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    ListedValues listed = {&row->usage, inquiry->asker == ASKER_OWNER ? row->owner_options : NULL,
                           &inquiry->values};
    Inquiry narrowed = *inquiry;
    narrowed.values.find = find_if_listed;
    narrowed.values.context = &listed;
    memset(answer, 0, sizeof *answer); /* An initialiser would clear one member of the union. */
    answer->kind = row->gives;
    if (!usage_check(&row->usage, &inquiry->values, error) ||
        !row->ask(row, &narrowed, answer, error))
        return false;
    if (answer->kind == ANSWER_PLACES)
        query_cite_results(inquiry->query, &answer->results);
    const char *within = inquiry_files(&narrowed).within;
    if (within && !answer_has_results(answer) &&
        (within = query_doubt_path_filter(inquiry->query, within)))
        answer_add_note(answer, within);
    return true;
}
