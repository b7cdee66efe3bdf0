/* The copies of files that the compiler reads instead. Each is as long as its file. */
#include "index/front/clang/modules/modules.h"

#include "base/hash.h"

void modules_blank(char *text, uint32_t start, uint32_t end)
{
    for (uint32_t i = start; i < end; i++)
        if (text[i] != '\n' && text[i] != '\r')
            text[i] = ' ';
}

/* `#import` reads a header once, as `import` does, and fits where `#include` would not. */
static void include_header(char *text, const ModuleLine *line)
{
    static const char directive[] = {'#', 'i', 'm', 'p', 'o', 'r', 't'};
    uint32_t length = line->name_end - line->name;
    uint32_t name = MAX(line->name, line->keyword + (uint32_t)sizeof directive);
    memmove(text + name, text + line->name, length);
    modules_blank(text, line->start, name);
    modules_blank(text, name + length, line->end);
    memcpy(text + line->keyword, directive, sizeof directive);
}

void modules_filter_text(void *data, const char *path, Buffer *text)
{
    Modules *modules = data;
    if (string_equal(path, MODULES_OPENING))
        buffer_add_slice(text, buffer_slice(&modules->opening));
    else if (string_equal(path, MODULES_STANDARD))
        modules_write_standard(text);
    ModuleLines lines = {0};
    module_lines_find(buffer_slice(text), &lines);
    bool differs = string_equal(path, MODULES_STANDARD);
    vector_each (line, &lines) {
        if (line->kind == MODULE_LINE_HEADER)
            include_header(text->data, line);
        else if (modules->is_scanned)
            modules_blank(text->data, line->start, line->end);
        differs |= line->kind == MODULE_LINE_HEADER;
    }
    vector_release(&lines);
    if (differs)
        map_add(&modules->filtered, hash_string(path));
}

char *modules_copy(Modules *modules, uint32_t file)
{
    ModuleFile *known = &modules->files.items[file];
    if (!known->copy) {
        known->copy = arena_slice(&modules->arena, known->text);
        vector_push(&modules->texts, (struct CXUnsavedFile){
                                         arena_string(&modules->arena, modules_path(modules, file)),
                                         known->copy, known->text.length});
    }
    return known->copy;
}

/* As `extern "C++"`, the keyword gives a constant the linkage that it should have. But it would
 * make `export std::string name;` a mere declaration, which calls no constructor. */
static void blank_exports(Modules *modules, uint32_t file)
{
    static const char *const kept_before[] = {"{", "namespace", "const", "constexpr"};
    Lexer lexer = lexer_start(modules->files.items[file].text, 0);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (token.in_directive || !slice_is(token_text(lexer.text, token), "export"))
            continue;
        Lexer ahead = lexer;
        if (!slice_is_one_of(lexer_take(&ahead), kept_before, COUNT_OF(kept_before)))
            modules_blank(modules_copy(modules, file), token.offset, token.offset + token.length);
    }
}

void modules_rewrite(Modules *modules)
{
    vector_push(&modules->texts,
                (struct CXUnsavedFile){MODULES_OPENING, buffer_string(&modules->opening),
                                       modules->opening.length});
    for (uint32_t file = 0; file < modules->files.count; file++) {
        if (modules->files.items[file].is_known &&
            map_has(&modules->filtered, hash_string(modules_path(modules, file))))
            modules_copy(modules, file);
        vector_each (line, &modules->files.items[file].lines)
            modules_blank(modules_copy(modules, file), line->start, line->end);
    }
    vector_each (unit, &modules->units)
        blank_exports(modules, unit->file);
    modules_rename(modules);
}

/* refscope's own preprocessor is not told of the macro, so that `export` stays a keyword to users.
 */
CXTranslationUnit modules_parse(Modules *modules, CXIndex index)
{
    Job job = modules->job;
    job.macros = (Strings){0};
    vector_each (flag, &modules->job.macros)
        vector_push(&job.macros, *flag);
    vector_push(&job.macros, "-Dexport=extern \"C++\"");
    CXTranslationUnit unit = parse_texts(
        index, &job, modules->renames.count ? "-fdollars-in-identifiers" : NULL, &modules->texts);
    vector_release(&job.macros);
    return unit;
}
