#include "text/lexer.h"

#include "base/memory.h"

/* In byte order. */
/* clang-format off */
static const char *const keywords[] = {
    "_Alignas", "_Alignof", "_Atomic", "_BitInt", "_Bool", "_Complex", "_Generic", "_Noreturn",
    "_Pragma", "_Static_assert", "_Thread_local", "__alignof__", "__asm", "__asm__",
    "__attribute", "__attribute__", "__auto_type", "__const", "__declspec", "__extension__",
    "__inline", "__inline__", "__int128", "__label__", "__restrict", "__restrict__",
    "__signed__", "__thread", "__typeof", "__typeof__", "__volatile__", "alignas", "alignof",
    "and", "and_eq", "asm", "auto", "bitand", "bitor", "bool", "break", "case", "catch", "char",
    "char16_t", "char32_t", "char8_t", "class", "co_await", "co_return", "co_yield", "compl",
    "concept", "const", "const_cast", "consteval", "constexpr", "constinit", "continue",
    "decltype", "default", "delete", "do", "double", "dynamic_cast", "else", "enum", "explicit",
    "export", "extern", "false", "float", "for", "friend", "goto", "if", "inline", "int",
    "long", "mutable", "namespace", "new", "noexcept", "not", "not_eq", "nullptr", "operator",
    "or", "or_eq", "private", "protected", "public", "register", "reinterpret_cast", "requires",
    "restrict", "return", "short", "signed", "sizeof", "static", "static_assert", "static_cast",
    "struct", "switch", "template", "this", "thread_local", "throw", "true", "try", "typedef",
    "typeid", "typename", "typeof", "typeof_unqual", "union", "unsigned", "using", "virtual",
    "void", "volatile", "wchar_t", "while", "xor", "xor_eq",
};
/* clang-format on */

static int compare_word(const void *wanted, const void *item)
{
    const Slice *word = wanted;
    const char *keyword = *(const char *const *)item;
    if (*word->data != *keyword)
        return (unsigned char)*word->data - *keyword;
    size_t length = strlen(keyword);
    int order = memcmp(word->data, keyword, MIN(word->length, length));
    return order ? order : COMPARE(word->length, length);
}

bool word_is_keyword(Slice word)
{
    /* Most names are told by their length or their first letter, and this runs for every word. */
    if (word.length < 2 || word.length > strlen("reinterpret_cast") || *word.data < '_')
        return false;
    return bsearch(&word, (const void *)keywords, COUNT_OF(keywords), sizeof *keywords,
                   compare_word) != NULL;
}
