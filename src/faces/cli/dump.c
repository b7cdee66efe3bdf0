/* refscope dump. A line is fields parted by tabs: path, line and column, the kind of fact, and what
 * that kind has to tell. Numbers in the position are padded, so that byte order is reading order.
 * There are millions of lines, so the common ones are put together without printf. */
#include "query/core/dump.h"
#include "faces/cli/command.h"
#include "faces/cli/dump_table.h"
#include "query/core/text.h"

#include <inttypes.h>

enum { LINE_DIGITS = 7, COLUMN_DIGITS = 4 };

static const Parameter all_option = {
    .name = "all",
    .type = PARAMETER_FLAG,
    .help = "also files outside the tree, such as system headers",
};

typedef struct {
    Output *output;
    Buffer batch; /* its lines, each ended by NUL */
    Strings lines;
} Printer;

static void add_number(Buffer *out, uint32_t number, size_t least_digits)
{
    char digits[10];
    size_t start = sizeof digits;
    for (; number || sizeof digits - start < least_digits; number /= 10)
        digits[--start] = (char)('0' + number % 10);
    buffer_add(out, digits + start, sizeof digits - start);
}

static void add_field(Buffer *out, const char *text)
{
    buffer_add_byte(out, '\t');
    buffer_add_string(out, text);
}

static void add_length(Buffer *out, const Fact *fact)
{
    add_field(out, "bytes ");
    add_number(out, fact->length, 1);
}

static void add_symbol(Buffer *out, FactSymbol named)
{
    add_field(out, symbol_kind_name(named.symbol->kind));
    buffer_add_byte(out, ' ');
    add_printable(out, slice_of(named.symbol->qualified));
    if (!named.home.path)
        return;
    buffer_add_string(out, " at ");
    add_printable(out, slice_of(named.home.path));
    buffer_add_byte(out, ':');
    add_number(out, named.home.line, 1);
    buffer_add_byte(out, ':');
    add_number(out, named.home.column, 1);
}

static void add_occurrence(Buffer *out, const Fact *fact)
{
    static const RoleName roles[] = {
        {ROLE_DEFINITION, "definition"},
        {ROLE_DECLARATION, "declaration"},
        {ROLE_USE, "use"},
        {ROLE_EXPANDED, "expanded"},
        {ROLE_READ, ",read"},
        {ROLE_WRITE, ",write"},
        {ROLE_CALL, ",call"},
        {ROLE_ADDRESS, ",address"},
        {ROLE_VIRTUAL, ",virtual"},
        {ROLE_IMPLICIT, ",implicit"},
        {ROLE_UNLINKED, ",unlinked"},
    };
    buffer_add_byte(out, '\t');
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (fact->roles & roles[i].role)
            buffer_add_string(out, roles[i].name);
    add_symbol(out, fact->subject);
    add_length(out, fact);
    if (fact->container) {
        add_field(out, "in ");
        add_printable(out, slice_of(fact->container->qualified));
    }
}

static void add_relation(Buffer *out, const Fact *fact)
{
    add_field(out, relation_kind_name(fact->relation));
    add_symbol(out, fact->subject);
    add_symbol(out, fact->object);
    const Handover *handover = &fact->handover;
    if (handover->place || fact->relation == RELATION_PASSED)
        buffer_format(out, "\tat %u from slot %u at %u to slot %u at %u as %" PRIx64,
                      handover->place, handover->from_slot, handover->from_call, handover->to_slot,
                      handover->to_call, handover->shape);
}

static void add_detail(Buffer *out, const Fact *fact)
{
    const Detail *detail = fact->detail;
    add_field(out, "detail");
    add_symbol(out, fact->subject);
    if (detail->known & DETAIL_VALUE && detail->known & DETAIL_UNSIGNED)
        buffer_format(out, "\tvalue %" PRIu64, (uint64_t)detail->value);
    else if (detail->known & DETAIL_VALUE)
        buffer_format(out, "\tvalue %" PRId64, detail->value);
    if (detail->known & DETAIL_BASE)
        add_field(out, detail->known & DETAIL_VIRTUAL_BASE ? "virtual base" : "base");
    if (detail->known & DETAIL_UNNAMED_BITS)
        add_field(out, "unnamed bit-field");
    if (detail->known & DETAIL_ALIAS)
        buffer_format(out, "\talias of %s", symbol_id_text((SymbolId)detail->value).text);
    if ((detail->known & DETAIL_SIZE) || !detail_is_declaration(detail))
        buffer_format(out, "\tsize %" PRIu64 " bits", detail->size_bits);
    if ((detail->known & DETAIL_OFFSET) || !detail_is_declaration(detail))
        buffer_format(out, "\toffset %" PRIu64 " bits", detail->offset_bits);
}

static void add_mark(Buffer *out, const Fact *fact)
{
    add_field(out, fact->doubt == DOUBT_NONE ? "unreferenced" : "doubtful");
    add_symbol(out, fact->subject);
    if (fact->doubt != DOUBT_NONE)
        add_field(out, doubt_name(fact->doubt));
}

static void add_file(Buffer *out, const Fact *fact)
{
    const char *unbuilt = fact->basis == BASIS_GUESSED ? "guessed-file" : "file";
    add_field(out, fact->basis == BASIS_BUILT ? "compiled-file" : unbuilt);
    add_length(out, fact);
    if (fact->withheld)
        add_field(out, withheld_reason(fact->withheld));
}

static void add_include(Buffer *out, const Fact *fact)
{
    add_field(out, "include\t");
    add_printable(out, fact->text);
}

static void add_inactive(Buffer *out, const Fact *fact)
{
    add_field(out, "inactive");
    add_length(out, fact);
}

static void add_table(Buffer *out, const Fact *fact)
{
    Buffer text = {0};
    dump_spell_table(&fact->table, &text);
    add_field(out, "table\t");
    add_printable(out, buffer_slice(&text));
    buffer_release(&text);
}

static void add_mention(Buffer *out, const Fact *fact)
{
    add_field(out, "mention\t");
    add_printable(out, fact->text);
    add_field(out, doubt_name(fact->doubt));
}

static void add_tag(Buffer *out, const Fact *fact)
{
    const NameTag *tag = fact->tag;
    add_field(out, tag->flags & TAG_DECLARATION ? "tag,declaration" : "tag");
    buffer_add_string(out, tag->flags & TAG_PRIVATE ? ",private" : "");
    add_field(out, symbol_kind_name(tag->kind));
    buffer_add_byte(out, ' ');
    add_printable(out, fact->text);
    add_length(out, fact);
    add_field(out, "extent -");
    add_number(out, tag->offset - tag->start, 1);
    buffer_add_string(out, " +");
    add_number(out, tag->end - tag->offset, 1);
    if (*tag->scope) {
        add_field(out, "in ");
        add_printable(out, slice_of(tag->scope));
    }
}

static void add_words(Buffer *out, const Fact *fact)
{
    buffer_format(out, "\twords\t%" PRIu32 "\tdigest %016" PRIx64, fact->word_count,
                  fact->word_digest);
}

static void add_layout(Buffer *out, const Fact *fact)
{
    add_field(out, "layout");
    add_field(out, "");
    add_printable(out, slice_of(fact->class_name));
    buffer_add_byte(out, '.');
    add_printable(out, slice_of(fact->layout->name));
    add_field(out, "");
    add_printable(out, slice_of(fact->layout->value));
}

static void add_definitions(Buffer *out, const char *label, const Strings *definitions)
{
    vector_each (definition, definitions) {
        add_field(out, label);
        add_printable(out, slice_of(*definition));
    }
}

static void add_macro_call(Buffer *out, const Fact *fact)
{
    const Bindings *bindings = fact->bindings;
    add_field(out, "macro-call");
    add_length(out, fact);
    add_field(out, "reaches");
    vector_each (key, &bindings->in_tree)
        buffer_format(out, " %08" PRIx32, *key);
    vector_each (macro, &bindings->outside)
        buffer_format(out, " %016" PRIx64, *macro);
    add_definitions(out, "built-in ", &bindings->built_in);
    add_definitions(out, "flag ", &bindings->flags);
    for (size_t i = 0; i + 1 < bindings->gaps.count; i += 2)
        buffer_format(out, "\tgap %u-%u", bindings->gaps.items[i], bindings->gaps.items[i + 1]);
    if (bindings->has_counter)
        buffer_format(out, "\tcounter %u", bindings->counter);
}

static void add_branches(Buffer *out, const Fact *fact)
{
    add_field(out, "reads-branches\tbytes");
    vector_each (branch, fact->branches)
        buffer_format(out, " %u-%u", branch->start, branch->end);
}

static void take_fact(void *context, const char *path, const Fact *fact)
{
    static void (*const writers[])(Buffer *, const Fact *) = {
        [FACT_FILE] = add_file,
        [FACT_RELATION] = add_relation,
        [FACT_DETAIL] = add_detail,
        [FACT_OCCURRENCE] = add_occurrence,
        [FACT_MARK] = add_mark,
        [FACT_INCLUDE] = add_include,
        [FACT_INACTIVE] = add_inactive,
        [FACT_MENTION] = add_mention,
        [FACT_TABLE] = add_table,
        [FACT_TAG] = add_tag,
        [FACT_WORDS] = add_words,
        [FACT_LAYOUT] = add_layout,
        [FACT_MACRO_CALL] = add_macro_call,
        [FACT_BRANCHES] = add_branches,
    };
    Buffer *out = &((Printer *)context)->batch;
    add_printable(out, slice_of(path));
    buffer_add_byte(out, '\t');
    add_number(out, fact->line, LINE_DIGITS);
    buffer_add_byte(out, ':');
    add_number(out, fact->column, COLUMN_DIGITS);
    writers[fact->kind](out, fact);
    buffer_add_byte(out, '\0');
}

static bool print_batch(void *context)
{
    Printer *printer = context;
    Buffer *batch = &printer->batch;
    printer->lines.count = 0;
    for (size_t at = 0; at < batch->length; at += strlen(batch->data + at) + 1)
        vector_push(&printer->lines, batch->data + at);
    vector_sort_unique(&printer->lines, compare_strings);
    vector_each (line, &printer->lines) {
        buffer_add_string(&printer->output->text, *line);
        output_end_line(printer->output);
    }
    buffer_set_length(batch, 0);
    return !printer->output->failure;
}

static ExitCode run_dump(Invocation *invocation, Error *error)
{
    Printer printer = {.output = &invocation->output};
    FactVisitor visitor = {.take = take_fact, .end_batch = print_batch, .context = &printer};
    bool ok = query_dump(invocation->query, arguments_have(&invocation->arguments, &all_option),
                         &visitor, error);
    query_cite_tree(invocation->query);
    buffer_release(&printer.batch);
    vector_release(&printer.lines);
    return ok ? EXIT_DONE : EXIT_ERROR;
}

const Command dump_command = {
    .usage.name = "dump",
    .usage.summary = "every fact, one a line, for comparing indexes",
    .usage.details = "Lines are sorted, and equal trees give equal dumps. The format may change.\n",
    .usage.options = PARAMETERS(&all_option, &rev_option),
    .run = run_dump,
    .asks = true,
};
