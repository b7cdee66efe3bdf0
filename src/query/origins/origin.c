/* Ties generated symbols and rows to records by their names, among the records of the one root that
 * made their file. */
#include "query/origins/internal.h"

#include "query/tables/table.h"
#include "text/lexer.h"

enum { ROW_BYTES_READ = 4096 };

/* How a generator names a symbol after a record. */
typedef struct {
    const char *prefix, *suffix; /* that the symbol has besides */
    const char *class_name;      /* that the record must derive from; NULL for any */
    const char *scope;           /* in which no rule but those of that scope holds, or NULL */
    const char *dropped;         /* from the front of the record's name; NULL for nothing */
} Naming;

/* The first that fits wins. */
static const Naming namings[] = {
    {"", "", "Intrinsic", "Intrinsic", "int_"},
    {"", "", "InstrItinClass", "Sched", NULL},
    {"", "", "SchedReadWrite", "Sched", NULL},
    {NULL, NULL, NULL, "OpName", NULL}, /* these are named after operands, which are no records */
    {"", "", NULL, NULL, NULL},
    {"", "RegClassID", "RegisterClass", NULL, NULL},
    {"", "RegClass", "RegisterClass", NULL, NULL},
    {"", "Bits", "RegisterClass", NULL, NULL},
    {"", "SubClassMask", "RegisterClass", NULL, NULL},
    {"", "Superclasses", "RegisterClass", NULL, NULL},
    {"MCK_", "", "RegisterClass", NULL, NULL},
    {"", "ID", "RegisterBank", NULL, NULL},
    {"", "CoverageData", "RegisterBank", NULL, NULL},
    {"", "_SaveList", "CalleeSavedRegs", NULL, NULL},
    {"", "_RegMask", "CalleeSavedRegs", NULL, NULL},
    {"Feature_", "Bit", "Predicate", NULL, NULL},
    {"", "SchedClasses", "SchedMachineModel", NULL, NULL},
};

static bool is_in_scope(Query *query, const Symbol *symbol, const char *scope)
{
    const char *qualified = arena_format(&query->answers, "::%s", symbol->qualified);
    return strstr(qualified, arena_format(&query->answers, "::%s::", scope)) != NULL;
}

static bool may_have_record(const Symbol *symbol)
{
    return !(symbol->flags & SYMBOL_LOCAL) &&
           (symbol->kind == KIND_ENUMERATOR || symbol->kind == KIND_VARIABLE ||
            symbol->kind == KIND_FUNCTION);
}

static Provenance match_naming(Query *query, uint64_t root, Slice name, const Naming *naming)
{
    if (!naming->prefix || !slice_starts_with(name, naming->prefix) ||
        !slice_ends_with(name, naming->suffix))
        return (Provenance){0};
    Slice stem = slice_range(name, strlen(naming->prefix), name.length - strlen(naming->suffix));
    Provenance origin = record_provenance(query, root,
                                          arena_format(&query->answers, "%s%.*s",
                                                       naming->dropped ? naming->dropped : "",
                                                       SLICE_ARGUMENTS(stem)));
    bool fits =
        origin.step_count > 0 &&
        (!naming->class_name || record_derives_from(query, origin.record, naming->class_name));
    return fits ? origin : (Provenance){0};
}

static Provenance match_symbol(Query *query, uint64_t root, const Symbol *symbol)
{
    Provenance origin = {0};
    bool has_own_rules = false;
    for (size_t i = 0; i < COUNT_OF(namings) && !origin.step_count; i++) {
        const Naming *naming = &namings[i];
        if (naming->scope ? !is_in_scope(query, symbol, naming->scope) : has_own_rules)
            continue;
        has_own_rules |= naming->scope != NULL;
        origin = match_naming(query, root, slice_of(symbol->name), naming);
    }
    return origin;
}

static const StoredFile *file_of(Query *query, Position place)
{
    return place.path ? query_file(query, place.path) : NULL;
}

static uint64_t root_at(Query *query, Position place)
{
    const StoredFile *file = file_of(query, place);
    return file ? root_of_file(query, file) : 0;
}

Provenance record_of_symbol(Query *query, const Symbol *symbol)
{
    uint64_t root =
        may_have_record(symbol) ? root_at(query, entry_home(query, entry_of(symbol))) : 0;
    return root ? match_symbol(query, root, symbol) : (Provenance){0};
}

static Provenance line_of_place(Query *query, Position place)
{
    const StoredFile *file = file_of(query, place);
    return file && !root_of_file(query, file) ? line_provenance(query, file, place.line)
                                              : (Provenance){0};
}

static Provenance origin_of_symbol(Query *query, const Symbol *symbol)
{
    Provenance origin = record_of_symbol(query, symbol);
    if (origin.step_count || symbol->kind == KIND_NAMESPACE)
        return origin;
    return line_of_place(query, entry_home(query, entry_of(symbol)));
}

bool query_origin_of_symbol(Query *query, const Symbol *symbol, Provenance *origin, Error *error)
{
    *origin = origin_of_symbol(query, symbol);
    return query_check(query, error);
}

static bool is_same_record(RecordName a, RecordName b)
{
    return a.name && b.name && a.root == b.root && string_equal(a.name, b.name);
}

/* A row without a label is about a record if two of its symbols are named after that one, and no
 * two after another. A single mention, as of an operand's register class, shows nothing. */
static Provenance record_of_cells(Query *query, const Table *table, const TableRow *row)
{
    Entries named = {0};
    for (size_t i = 0; i < table->column_count; i++)
        for (size_t j = 0; j < row->cells[i].name_count; j++)
            vector_push(&named, entry_of(row->cells[i].names[j].symbol));
    entries_sort(&named);
    Provenance *origins = arena_allocate(&query->answers, named.count, sizeof *origins);
    Provenance chosen = {0};
    bool is_ambiguous = false;
    for (size_t i = 0; i < named.count; i++) {
        origins[i] = record_of_symbol(query, &named.items[i]->symbol);
        for (size_t j = 0; j < i; j++) {
            if (!is_same_record(origins[i].record, origins[j].record))
                continue;
            is_ambiguous |= chosen.step_count && !is_same_record(chosen.record, origins[i].record);
            chosen = origins[i];
        }
    }
    vector_release(&named);
    return is_ambiguous ? (Provenance){0} : chosen;
}

/* Whether a comment ends in the label only by the way. "Inst #3 = HALT" and "12 HALT" say what
 * their row is, but "falls back to HALT" does not. */
static bool merely_mentions(Slice comment, const char *label)
{
    Slice last = {0};
    size_t names = 0;
    bool follows_sign = false;
    Slice text = slice_range(comment, strlen("//"), comment.length);
    for (size_t at = 0, end = 0, before = 0; at < text.length; at = MAX(end, at + 1)) {
        for (end = at; end < text.length && is_word_byte(text.data[end]);)
            end++;
        if (end > at && (text.data[at] < '0' || text.data[at] > '9')) {
            last = slice_range(text, at, end);
            follows_sign = text.data[before] == '=';
            names++;
        }
        before = text.data[at] == ' ' ? before : at;
    }
    return names > 1 && !follows_sign && slice_is(last, label);
}

/* Whether the label of the row at `place` comes from a comment that merely mentions it. */
static bool label_is_incidental(Query *query, Position place, const char *label)
{
    const StoredFile *file = file_of(query, place);
    if (!file)
        return false;
    Line line = line_of_number(query, file, place.line);
    Buffer text = {0};
    add_file_text(query, file, line.start + place.column - 1,
                  line.start + place.column + ROW_BYTES_READ, &text);
    Lexer lexer = lexer_start(buffer_slice(&text), 0);
    bool is_incidental = false;
    /* The row ends where its brackets are closed, and its comment follows on that line. */
    int depth = 0;
    Token token = lexer_next(&lexer);
    for (bool is_first = true;
         token.kind != TOKEN_END && (is_first || depth > 0 || !token.starts_line);
         token = lexer_next(&lexer), is_first = false) {
        Slice word = token_text(lexer.text, token);
        depth += slice_is(word, "{") || slice_is(word, "(");
        depth -= slice_is(word, "}") || slice_is(word, ")");
        if (depth <= 0 && token.kind == TOKEN_COMMENT) {
            is_incidental = merely_mentions(word, label);
            break;
        }
    }
    buffer_release(&text);
    return is_incidental;
}

Provenance origin_of_place(Query *query, Position place, const char *label)
{
    uint64_t root = root_at(query, place);
    if (!root)
        return line_of_place(query, place);
    if (label && *label && !label_is_incidental(query, place, label))
        return record_provenance(query, root, label);
    TableSpot spot = {0};
    TableRows rows = {0};
    Error ignored; /* A failure stays with the query. */
    if (!query_table_at(query, place, &spot, &ignored) || !spot.table ||
        !query_table_rows(query, spot.table, &(TableQuestion){.paging = {spot.position, 1}}, &rows,
                          &ignored) ||
        !rows.count)
        return (Provenance){0};
    const TableRow *row = rows.items;
    return *row->label && !label_is_incidental(query, row->place, row->label)
               ? record_provenance(query, root, row->label)
               : record_of_cells(query, spot.table, row);
}

bool query_origin_of_row(Query *query, Position place, const char *label, Provenance *origin,
                         Error *error)
{
    *origin = origin_of_place(query, place, label);
    return query_check(query, error);
}

/* It points at the line's first word. */
static Result result_of_step(Query *query, const StoredFile *file, uint32_t number,
                             const Symbol *symbol)
{
    Line line = line_of_number(query, file, number);
    const char *text = arena_slice(&query->answers, line.text);
    size_t start = strspn(text, " \t");
    return (Result){.place = {file->path, number, (uint32_t)start + 1},
                    .end_column = (uint32_t)(start + strcspn(text + start, " \t")) + 1,
                    .text = {text, line.text.length},
                    .symbol = symbol,
                    .generated = file->generated};
}

typedef VECTOR(Result) ResultVector;

static void add_steps(Query *query, Provenance origin, const Symbol *symbol, ResultVector *steps)
{
    for (size_t i = 0; i < origin.step_count; i++) {
        const StoredFile *file = file_of(query, origin.steps[i]);
        if (file)
            vector_push(steps, result_of_step(query, file, origin.steps[i].line, symbol));
    }
}

bool query_origins(Query *query, SymbolList symbols, Position place, Paging paging,
                   Results *results, Error *error)
{
    ResultVector steps = {0};
    if (place.path) {
        for (size_t i = 0; i < symbols.count; i++)
            add_steps(query, record_of_symbol(query, symbols.items[i]), symbols.items[i], &steps);
        if (!steps.count)
            add_steps(query, origin_of_place(query, place, NULL), NULL, &steps);
    }
    for (size_t i = 0, count = steps.count ? 0 : symbols.count; i < count; i++)
        add_steps(query, origin_of_symbol(query, symbols.items[i]), symbols.items[i], &steps);
    PageRange page = paging_range(paging, steps.count);
    *results = (Results){.items = answer_copy(query, &steps) + page.first,
                         .count = page.count,
                         .total = steps.count,
                         .truncated = page.first + page.count < steps.count};
    vector_release(&steps);
    return query_check(query, error);
}

static void add_named_after(Query *query, RecordName record, const Naming *naming, Entries *found)
{
    const char *dropped = naming->dropped ? naming->dropped : "";
    if (!naming->prefix || !string_starts_with(record.name, dropped))
        return;
    Arena arena = {0};
    StoredSymbols named = {0};
    const char *name = arena_format(&arena, "%s%s%s", naming->prefix, record.name + strlen(dropped),
                                    naming->suffix);
    STORE_READ(query, store_symbols_named, name, &arena, &named);
    vector_each (stored, &named) {
        SymbolEntry *entry = entry_adopt(query, stored);
        if (is_same_record(record_of_symbol(query, &entry->symbol).record, record))
            vector_push(found, entry);
    }
    vector_release(&named);
    arena_release(&arena);
}

bool query_generated_by(Query *query, RecordNames records, SymbolList *symbols, Error *error)
{
    Entries found = {0};
    for (size_t i = 0; i < records.count; i++)
        for (size_t j = 0; j < COUNT_OF(namings); j++)
            /* The names of the other scoped rules are those of the plain one. */
            if (!namings[j].scope || namings[j].dropped)
                add_named_after(query, records.items[i], &namings[j], &found);
    *symbols = entries_finish(query, &found);
    return query_check(query, error);
}

static bool has_namesake_record(Query *query, const Symbol *symbol)
{
    Arena arena = {0};
    StoredSymbols named = {0};
    STORE_READ(query, store_symbols_named, symbol->name, &arena, &named);
    vector_keep_if(stored, &named, stored->symbol.kind == KIND_RECORD);
    bool has = named.count > 0;
    vector_release(&named);
    arena_release(&arena);
    return has;
}

void add_counterparts(Query *query, SymbolEntry *entry, Entries *out)
{
    const Symbol *symbol = &entry->symbol;
    Error ignored; /* A failure stays with the query. */
    RecordNames records = {0};
    SymbolList generated = {0};
    if (query_records_of(query, symbol, &records, &ignored))
        query_generated_by(query, records, &generated, &ignored);
    for (size_t i = 0; i < generated.count; i++)
        vector_push(out, entry_of(generated.items[i]));
    const StoredFile *home = may_have_record(symbol) ? entry_home_file(query, entry) : NULL;
    if (!home || !home->generated || !has_namesake_record(query, symbol))
        return;
    Provenance origin = record_of_symbol(query, symbol);
    if (origin.step_count && string_equal(origin.record.name, symbol->name))
        add_record_symbols(query, &origin, out);
}

bool query_with_counterparts(Query *query, SymbolList *symbols, Error *error)
{
    Entries all = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        vector_push(&all, entry_of(symbols->items[i]));
        add_counterparts(query, entry_of(symbols->items[i]), &all);
    }
    SymbolList widened = entries_finish(query, &all);
    symbols->items = widened.items;
    symbols->count = widened.count;
    return query_check(query, error);
}
