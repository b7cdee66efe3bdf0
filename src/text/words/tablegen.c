/* The C++ within a TableGen file, which a back end copies into what it generates: code in [{ }],
 * conditions such as "Subtarget->hasSSE()", and names such as "decodeImm". TableGen's own names are
 * its front end's business. */
#include "text/tablegen_lexer.h"
#include "text/words/scanner.h"

/* Others are assembler text and prose, such as "add $dst, $src". */
static bool string_is_code(Slice text)
{
    bool is_one_name = true;
    bool has_several_parts = false;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '$')
            return false;
        if (i && text.data[i] == '(' && byte_is_of_name(text.data[i - 1]))
            return true;
        is_one_name &= byte_is_of_name(text.data[i]) || text.data[i] == ':';
        has_several_parts |= i && (byte_is_capital(text.data[i]) || text.data[i] == '_');
    }
    return is_one_name && has_several_parts;
}

void scan_tablegen(const WordScanner *scanner)
{
    Scanner lexer = scanner_start(scanner->text);
    for (Lexeme lexeme; (lexeme = scanner_next(&lexer)).kind != LEXEME_END;) {
        uint32_t mark = lexeme.kind == LEXEME_CODE ? 2 : 1;
        Slice code = slice_range(lexeme.text, mark, lexeme.text.length - mark);
        if (lexeme.kind != LEXEME_CODE && (lexeme.kind != LEXEME_STRING || !string_is_code(code)))
            continue;
        size_t first = scanner->words->count;
        words_scan(SYNTAX_C, code, scanner->arena, scanner->words);
        for (size_t i = first; i < scanner->words->count; i++) {
            scanner->words->items[i].offset += lexeme.offset + mark;
            scanner->words->items[i].defines = false;
        }
    }
}
