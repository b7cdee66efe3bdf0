#include "index/front/clang/worker/openmp.h"

void openmp_add_flags(Arena *arena, const Dialect *dialect, Strings *arguments)
{
    static const char start[] = "\n_OPENMP ";
    const char *value = NULL;
    for (const char *at = dialect->built_ins; at && (at = strstr(at, start));)
        value = at += strlen(start);
    if (!value)
        return;
    vector_push(arguments, "-fno-openmp");
    vector_push(arguments,
                arena_format(arena, "-D_OPENMP=%.*s", (int)strcspn(value, " \n"), value));
}

static bool lies_in_variant(Locator *locator, Preprocessor *pp, CXDiagnostic diagnostic)
{
    FileOffset place = locator_site(locator, clang_getDiagnosticLocation(diagnostic));
    if (place.file == NONE)
        return false;
    const SourceFile *source = preprocessor_source(pp, place.file);
    int depth = 0;
    vector_each (directive, &source->directives) {
        if (directive->kind != DIRECTIVE_PRAGMA || directive->hash > place.offset)
            continue;
        Lexer lexer = source_operand_lexer(source, directive);
        bool is_openmp = lexer_accept(&lexer, "omp");
        bool begins = slice_is(lexer_take(&lexer), "begin");
        if (is_openmp && lexer_accept(&lexer, "declare") && lexer_accept(&lexer, "variant"))
            depth += begins ? 1 : -1;
    }
    return depth > 0;
}

/* The two definitions are the places of the error and of its first note. */
bool openmp_excuses(Locator *locator, Preprocessor *pp, CXDiagnostic error)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    return clang_getNumDiagnosticsInSet(notes) &&
           (lies_in_variant(locator, pp, error) ||
            lies_in_variant(locator, pp, clang_getDiagnosticInSet(notes, 0)));
}
