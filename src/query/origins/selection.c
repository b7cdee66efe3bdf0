/* Finds the records that fit some conditions. No index leads from a value to its records, so it
 * reads all of each root, in the order in which they are stored. */
#include "query/origins/internal.h"

#include "query/core/condition.h"
#include "text/lexer.h"
#include "text/nearest.h"
#include "text/printed_bits.h"

#define NAME_FIELD "NAME"

/* Where a head starts in its bucket. */
typedef struct {
    uint32_t block, position;
    Reader reader;
} HeadPlace;

typedef VECTOR(HeadPlace) HeadPlaces;

/* The nearest of the names that were offered, which need not last. */
typedef struct {
    Nearest nearest;
    bool is_exact;
} Guess;

typedef struct {
    Query *query;
    const RecordQuestion *question;
    const ValueCondition *conditions;
    Guess *classes, *fields; /* one for each class and each condition of the question */
    VECTOR(TablegenRecord) page;
    size_t total;
} Selection;

static void guess_offer(Query *query, Guess *guess, const char *name)
{
    if (guess->is_exact)
        return;
    guess->is_exact = slice_is(guess->nearest.typed, name);
    nearest_offer(&guess->nearest, name);
    if (guess->nearest.best == name)
        guess->nearest.best = arena_string(&query->answers, name);
}

static const char *suggestion(Query *query, const Guess *guess)
{
    const char *best = guess->nearest.best;
    return best ? arena_format(&query->answers, "; did you mean %s?", best) : "";
}

static int compare_heads(const void *left, const void *right)
{
    const HeadPlace *a = left;
    const HeadPlace *b = right;
    return COMPARE(map_pair(a->block, a->position), map_pair(b->block, b->position));
}

/* The classes come first, since their block is 0. The caller releases the list. */
static HeadPlaces list_heads(RecordReader *reader)
{
    HeadPlaces heads = {0};
    for (uint32_t i = 0; i < RECORD_BUCKETS; i++) {
        Reader bucket = wire_reader(record_reader_bucket(reader, i));
        for (Reader at = bucket; record_head_next(&bucket, &reader->head); at = bucket)
            vector_push(&heads, (HeadPlace){reader->head.block, reader->head.position, at});
        if (bucket.damaged)
            query_report_damage(reader->query, "the records", reader->file);
    }
    vector_sort(&heads, compare_heads);
    return heads;
}

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at++)
        if ((at == text || at[-1] == '$' || !is_word_byte(at[-1])) && !is_word_byte(at[length]))
            return true;
    return false;
}

/* Bits are printed one by one, which is not how they are shown or asked for. */
static bool bits_hold(Unpacker *unpacker, const StoredField *field, const ValueCondition *condition)
{
    uint64_t number = 0;
    if (condition->is_number) {
        if (!field_number(field, &number))
            return false;
        return number == condition->number || (condition->is_has && condition->number &&
                                               (number & condition->number) == condition->number &&
                                               unpacker_parts(unpacker, field).count);
    }
    if (!condition->is_has && string_equal(condition->wanted, "?"))
        return !field->value[strspn(field->value, "{?, }")];
    if (!condition->is_has)
        return condition_fits_text(condition, field->value);
    return bit_ranges_have_source(unpacker_parts(unpacker, field), condition->wanted) ||
           has_word(field->value, condition->wanted);
}

static bool holds(Unpacker *unpacker, const ValueCondition *condition)
{
    const RecordReader *reader = &unpacker->reader;
    if (string_equal(condition->subject, NAME_FIELD))
        return condition->is_has ? strstr(reader->head.name, condition->wanted) != NULL
                                 : string_equal(reader->head.name, condition->wanted);
    const StoredField *field = record_reader_field(reader, slice_of(condition->subject));
    uint64_t number = 0;
    if (!field)
        return false;
    if (type_is_bits(field->type))
        return bits_hold(unpacker, field, condition);
    if (condition->is_number && field_number(field, &number))
        return number == condition->number;
    return condition_fits_text(condition, field->value) ||
           (condition->is_has && has_word(field->value, condition->wanted));
}

static bool fits(const Selection *selection, Unpacker *unpacker)
{
    for (size_t i = 0; i < selection->question->class_count; i++)
        if (!record_reader_derives_from(&unpacker->reader, selection->question->classes[i]))
            return false;
    for (size_t i = 0; i < selection->question->condition_count; i++)
        if (!holds(unpacker, &selection->conditions[i]))
            return false;
    return true;
}

static TablegenRecord summarize(const Selection *selection, RecordReader *reader)
{
    Query *query = selection->query;
    VECTOR(RecordClass) classes = {0};
    const char *list = reader->superclasses;
    bool is_direct = false;
    for (Slice name; superclasses_next(&list, &name, &is_direct);)
        if (is_direct)
            vector_push(&classes, (RecordClass){arena_slice(&query->answers, name), true, {0}});
    VECTOR(RecordField) fields = {0};
    Map shown = {0};
    for (size_t i = 0; i < selection->question->condition_count; i++) {
        const StoredField *field =
            record_reader_field(reader, slice_of(selection->conditions[i].subject));
        if (field && map_add(&shown, hash_string(field->name)))
            vector_push(&fields, field_read(reader, field));
    }
    TablegenRecord record = {record_reader_provenance(reader), answer_copy(query, &classes),
                             classes.count, answer_copy(query, &fields), fields.count};
    map_release(&shown);
    vector_release(&fields);
    vector_release(&classes);
    return record;
}

/* Notes which fields of the question exist at all. */
static void learn_fields(Selection *selection, const RecordBlock *block, Map *seen)
{
    vector_each (field, &block->fields)
        if (map_add(seen, hash_string(field->name)))
            for (size_t i = 0; i < selection->question->condition_count; i++)
                guess_offer(selection->query, &selection->fields[i], field->name);
}

static void search_root(Selection *selection, uint64_t root)
{
    Unpacker unpacker = {.reader = {.query = selection->query, .root = root}};
    RecordReader *reader = &unpacker.reader;
    HeadPlaces heads = list_heads(reader);
    Map seen = {0};
    for (size_t at = 0; at < heads.count && query_goes_on(selection->query); at++) {
        record_head_next(&heads.items[at].reader, &reader->head);
        if (!reader->head.block) {
            for (size_t i = 0; i < selection->question->class_count; i++)
                guess_offer(selection->query, &selection->classes[i], reader->head.name);
            continue;
        }
        record_reader_read_body(reader);
        if (reader->head.position == 0)
            learn_fields(selection, &reader->block, &seen);
        if (fits(selection, &unpacker) &&
            paging_holds(selection->question->paging, selection->total++))
            vector_push(&selection->page, summarize(selection, reader));
    }
    map_release(&seen);
    vector_release(&heads);
    unpacker_release(&unpacker);
}

typedef struct {
    uint64_t id;
    const StoredFile *file;
} Root;

static int compare_roots(const void *left, const void *right)
{
    const Root *a = left;
    const Root *b = right;
    int order = strcmp(a->file->path, b->file->path);
    return order ? order : COMPARE(a->id, b->id);
}

/* Gives how many it searched. */
static size_t search_roots(Selection *selection)
{
    Hashes ids = roots_find(selection->query);
    VECTOR(Root) roots = {0};
    vector_each (id, &ids) {
        RecordReader reader = {.query = selection->query, .root = *id};
        for (uint32_t i = 0; i < RECORD_BUCKETS && !reader.file; i++)
            record_reader_bucket(&reader, i);
        if (reader.file && file_passes(reader.file, selection->question->roots))
            vector_push(&roots, (Root){*id, reader.file});
        record_reader_release(&reader);
    }
    vector_sort(&roots, compare_roots);
    vector_each (root, &roots)
        search_root(selection, root->id);
    size_t count = roots.count;
    vector_release(&roots);
    vector_release(&ids);
    return count;
}

static bool explain_names(const Selection *selection, RecordList *records, Error *error)
{
    Query *query = selection->query;
    for (size_t i = 0; i < selection->question->condition_count; i++)
        if (!selection->fields[i].is_exact)
            return error_set(error, "no record has a field '%s'%s",
                             selection->conditions[i].subject,
                             suggestion(query, &selection->fields[i]));
    for (size_t i = 0; i < selection->question->class_count && !records->note; i++)
        if (!selection->classes[i].is_exact)
            records->note = arena_format(&query->answers, "no class is called '%s'%s",
                                         selection->question->classes[i],
                                         suggestion(query, &selection->classes[i]));
    return true;
}

bool query_records(Query *query, const RecordQuestion *question, RecordList *records, Error *error)
{
    Arena *answers = &query->answers;
    *records = (RecordList){0};
    Selection selection = {query, question,
                           .conditions =
                               conditions_parse(question->conditions, question->condition_count,
                                                "FIELD=VALUE or FIELD~WORD", answers, error)};
    if (!selection.conditions)
        return false;
    selection.classes = arena_allocate(answers, question->class_count, sizeof(Guess));
    selection.fields = arena_allocate(answers, question->condition_count, sizeof(Guess));
    for (size_t i = 0; i < question->class_count; i++)
        selection.classes[i].nearest.typed = slice_of(question->classes[i]);
    for (size_t i = 0; i < question->condition_count; i++) {
        selection.fields[i].nearest.typed = slice_of(selection.conditions[i].subject);
        guess_offer(query, &selection.fields[i], NAME_FIELD);
    }
    size_t roots = search_roots(&selection);
    *records = (RecordList){answer_copy(query, &selection.page), selection.page.count,
                            selection.total, NULL};
    vector_release(&selection.page);
    return query_check(query, error) && (!roots || explain_names(&selection, records, error));
}

const char *query_suggest_record(Query *query, const char *typed)
{
    Guess guess = {.nearest.typed = slice_of(typed)};
    Hashes roots = roots_find(query);
    vector_each (root, &roots) {
        RecordReader reader = {.query = query, .root = *root};
        for (uint32_t i = 0; i < RECORD_BUCKETS; i++)
            for (Reader bucket = wire_reader(record_reader_bucket(&reader, i));
                 record_head_next(&bucket, &reader.head);)
                if (reader.head.block)
                    guess_offer(query, &guess, reader.head.name);
        record_reader_release(&reader);
    }
    vector_release(&roots);
    return guess.nearest.best;
}
