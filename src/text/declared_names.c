/* A declaration's name is its first word that stands outside all brackets, is not qualified, and is
 * followed by something that can end a name, such as `(`, `=` or `;`. */
#include "text/declared_names.h"

#include "base/hash.h"
#include "text/lexer.h"
#include "text/words.h"

enum { DEEPEST_SCOPE = 64 };

typedef struct {
    Lexer lexer;
    Slice last, next;
    DeclaredNames *names;
    unsigned depth;
} NameReader;

/* What is known of the declaration that is being read. */
typedef struct {
    DeclaredName model; /* all but the name */
    bool wants_name, is_plain;
    bool is_class, is_enum, is_scoped_enum, is_function, has_value, is_constant, is_shared;
} Declaration;

static Slice take(NameReader *reader)
{
    Token token = lexer_next_code(&reader->lexer);
    while (token.kind != TOKEN_END && token.in_directive)
        token = lexer_next_code(&reader->lexer);
    reader->last = reader->next;
    reader->next = token_text(reader->lexer.text, token);
    return reader->last;
}

static bool is_name(Slice word)
{
    return word.length && is_word_byte(*word.data) && is_word_byte(word.data[word.length - 1]) &&
           (*word.data < '0' || *word.data > '9') && !word_is_keyword(word);
}

static bool is_bracket(Slice word, const char *brackets)
{
    return word.length == 1 && *word.data && strchr(brackets, *word.data);
}

/* The opening bracket has been taken. */
static void skip_brackets(NameReader *reader)
{
    for (size_t depth = 1; depth && take(reader).length;)
        depth = depth + is_bracket(reader->last, "([{") - is_bracket(reader->last, ")]}");
}

static void skip_template_arguments(NameReader *reader)
{
    for (size_t depth = 1; depth && !is_bracket(reader->next, ";}") && take(reader).length;) {
        if (is_bracket(reader->last, "([{"))
            skip_brackets(reader);
        else if (slice_is(reader->last, "<"))
            depth++;
        else if (list_has("> >>", reader->last))
            depth -= MIN(depth, reader->last.length);
    }
}

static void add(NameReader *reader, DeclaredName model, Slice name)
{
    model.name = name;
    model.offset = (uint32_t)(name.data - reader->lexer.text.data);
    vector_push(reader->names, model);
}

static void read_declaration(NameReader *reader, DeclaredName scope);

/* The opening brace has been taken. */
static void read_scope(NameReader *reader, DeclaredName scope)
{
    if (reader->depth == DEEPEST_SCOPE) {
        skip_brackets(reader);
        return;
    }
    reader->depth++;
    while (reader->next.length && !slice_is(reader->next, "}"))
        read_declaration(reader, scope);
    take(reader);
    reader->depth--;
}

/* The same for a class or a named namespace, which bounds where its names hide others. */
static void read_body(NameReader *reader, DeclaredName scope)
{
    size_t first = reader->names->count;
    scope.start = reader->lexer.at - (uint32_t)reader->next.length;
    read_scope(reader, scope);
    for (size_t i = first; i < reader->names->count; i++)
        if (reader->names->items[i].start == scope.start)
            reader->names->items[i].end = reader->lexer.at - (uint32_t)reader->next.length;
}

static void read_namespace(NameReader *reader, DeclaredName outer, bool is_inline)
{
    DeclaredName inner = outer;
    Slice name = {0};
    size_t first = reader->names->count;
    for (Slice before = reader->last; take(reader).length; before = reader->last) {
        if (is_bracket(reader->last, "{=;"))
            break;
        if (is_bracket(reader->last, "([")) {
            skip_brackets(reader);
        } else if (is_name(reader->last) && (!name.length || slice_is(before, "::"))) {
            name = reader->last;
            DeclaredName model = inner;
            model.reach = model.reach == REACH_FILE ? REACH_FILE : REACH_GLOBAL;
            add(reader, model, name);
            inner.scope = is_inline ? inner.scope : hash_add_slice(inner.scope, name);
            inner.scope_name = is_inline ? inner.scope_name : name;
        }
    }
    inner.reach = name.length ? inner.reach : REACH_FILE;
    if (slice_is(reader->last, "{"))
        (inner.scope == outer.scope ? read_scope : read_body)(reader, inner);
    else if (slice_is(reader->last, "=") && name.length)
        vector_last(reader->names).reach = outer.reach;
    else
        reader->names->count = first; /* It is a using-directive. */
}

static void read_enumerators(NameReader *reader, DeclaredName model)
{
    for (Slice before = reader->last; take(reader).length && !slice_is(reader->last, "}");
         before = reader->last) {
        if (is_bracket(reader->last, "([{"))
            skip_brackets(reader);
        else if (is_bracket(before, "{,") && is_name(reader->last))
            add(reader, model, reader->last);
    }
}

/* The opening brace has been taken. False if the closing one ends the declaration. */
static bool read_braces(NameReader *reader, Declaration *declaration)
{
    if (declaration->is_plain) {
        read_scope(reader, declaration->model);
        return false;
    }
    bool has_members = !declaration->is_function && !declaration->has_value;
    if (has_members && declaration->is_enum && !declaration->is_scoped_enum)
        read_enumerators(reader, declaration->model);
    else if (has_members && declaration->is_class)
        read_body(reader, (DeclaredName){.reach = REACH_CLASS});
    else
        skip_brackets(reader);
    declaration->wants_name = has_members && (declaration->is_class || declaration->is_enum);
    declaration->is_class = declaration->is_enum = false;
    /* In `S::S() : a{1}, b{2} {}` the body is yet to come. */
    return !declaration->is_function || declaration->has_value || is_bracket(reader->next, ",{");
}

static void set_reach(Declaration *declaration, NameReach reach)
{
    if (declaration->model.reach > REACH_FILE)
        declaration->model.reach = reach;
}

static void read_keyword(Declaration *declaration, Slice word)
{
    if (slice_is(word, "static"))
        set_reach(declaration, REACH_FILE);
    declaration->is_constant |= list_has("const constexpr", word);
    declaration->is_shared |= list_has("inline extern template typedef", word);
    declaration->wants_name &= !list_has("operator friend", word);
    declaration->is_enum |= slice_is(word, "enum");
    if (list_has("class struct union", word))
        *(declaration->is_enum ? &declaration->is_scoped_enum : &declaration->is_class) = true;
}

/* The reader stands before the parenthesis. Names and default values are left out. */
static uint64_t hash_parameters(NameReader reader)
{
    uint64_t hash = 1;
    bool is_value = false;
    for (Slice before = take(&reader); take(&reader).length && !slice_is(reader.last, ")");
         before = reader.last) {
        Slice word = reader.last;
        is_value = (is_value || slice_is(word, "=")) && !slice_is(word, ",");
        bool names_parameter =
            is_name(word) && is_bracket(reader.next, ",)=[") && !list_has("( , < :: const", before);
        if (!is_value && !names_parameter)
            hash = hash_add_slice(hash, word);
        if (is_bracket(word, "([{"))
            skip_brackets(&reader);
    }
    return hash;
}

/* The word has been taken. In `Result (*handler)(int)` the name is within the parentheses. */
static void read_name(NameReader *reader, Declaration *declaration, Slice before)
{
    NameReader ahead = *reader;
    Slice name = reader->last;
    if (slice_is(take(&ahead), "(") && slice_is(take(&ahead), "*"))
        name = ahead.next;
    else if (!is_bracket(reader->next, "(=;{[,:") && !slice_is(reader->next, "final"))
        return;
    if (!is_name(name))
        return;
    declaration->wants_name = false;
    DeclaredName model = declaration->model;
    model.is_forward = list_has("class struct union enum", before) && slice_is(reader->next, ";");
    if (slice_is(reader->next, "("))
        model.parameters = hash_parameters(*reader);
    else if (model.reach == REACH_MODULE && declaration->is_constant && !declaration->is_shared)
        model.reach = REACH_FILE;
    if (!list_has(":: ~", before))
        add(reader, model, name);
}

/* Without any, as in `template <> void f(int);`, nothing new is declared. */
static bool has_template_parameters(NameReader reader)
{
    return slice_is(take(&reader), "<") && !slice_is(reader.next, ">");
}

/* Takes one token, with all that it opens. False at the end of the declaration. */
static bool read_on(NameReader *reader, Declaration *declaration)
{
    Slice before = reader->last;
    Slice word = take(reader);
    if (slice_is(word, "export")) {
        set_reach(declaration, REACH_EXPORTED);
        return true;
    }
    if (slice_is(word, "extern") && slice_starts_with(reader->next, "\"")) {
        set_reach(declaration, REACH_GLOBAL);
        return take(reader).length;
    }
    if (slice_is(word, "{"))
        return read_braces(reader, declaration);
    declaration->is_plain = false;
    if (slice_is(word, "namespace")) {
        read_namespace(reader, declaration->model, slice_is(before, "inline"));
        return false;
    }
    if (is_bracket(word, "([")) {
        declaration->is_function |= slice_is(word, "(") && !declaration->wants_name;
        skip_brackets(reader);
    } else if (slice_is(word, "<") && !slice_is(before, "operator") && !declaration->has_value) {
        skip_template_arguments(reader);
    } else if (slice_is(word, "=") && !slice_is(before, "operator")) {
        declaration->has_value = true;
        declaration->wants_name = false;
    } else if (slice_is(word, ",")) {
        declaration->wants_name = !declaration->is_function && !declaration->is_class;
    } else if (word.length && is_word_byte(*word.data) && !declaration->is_function) {
        read_keyword(declaration, word);
        declaration->wants_name &= !slice_is(word, "template") || has_template_parameters(*reader);
        if (declaration->wants_name)
            read_name(reader, declaration, before);
    }
    return word.length && !slice_is(word, ";");
}

static void read_declaration(NameReader *reader, DeclaredName scope)
{
    Declaration declaration = {.model = scope, .wants_name = true, .is_plain = true};
    while (!slice_is(reader->next, "}") && read_on(reader, &declaration)) {
    }
}

void declared_names_find(Slice text, DeclaredNames *names)
{
    NameReader reader = {.lexer = lexer_start(text, 0), .names = names};
    take(&reader);
    while (reader.next.length)
        read_scope(&reader, (DeclaredName){.reach = REACH_MODULE, .end = (uint32_t)text.length});
}
