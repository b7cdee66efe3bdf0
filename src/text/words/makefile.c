/* The words of makefiles. Their text is cut into pieces such as `obj-y`, `-DNAME` and `lib/a.o`,
 * and a piece's form says what it is. */
#include "text/words/scanner.h"

static bool is_path(Slice piece)
{
    const char *dot = memrchr(piece.data, '.', piece.length);
    if (slice_ends_with(piece, "/"))
        return byte_is_of_name(*piece.data) || slice_starts_with(piece, "../");
    return dot && dot > piece.data && *piece.data != '-' &&
           list_has("o dtb c h S s cc cpp cxx hpp rs dts lds ld mk sh py pl",
                    slice_range(piece, (size_t)(dot - piece.data) + 1, piece.length));
}

static void read_piece(const WordScanner *scanner, uint32_t start, uint32_t end, bool is_included)
{
    static const char keywords[] = "ifeq ifneq ifdef ifndef else endif define endef export "
                                   "unexport override private vpath include sinclude";
    /* In $(obj)/a.o the variable is most often a folder at or above the makefile's own. */
    if (byte_at(scanner, start) == '/' && byte_is_one_of(byte_at(scanner, start - 1), ")}"))
        start++;
    Slice piece = text_between(scanner, start, end);
    if (!piece.length)
        return;
    bool is_variable =
        byte_at(scanner, start - 2) == '$' && byte_is_one_of(byte_at(scanner, start - 1), "({");
    bool is_whole = byte_at(scanner, end) != '$';
    if (is_whole && *piece.data != '/' && !is_variable && (is_included || is_path(piece))) {
        add_word(scanner, start, end, WORD_PATH);
        return;
    }
    if (slice_starts_with(piece, "-D") || slice_starts_with(piece, "-U") ||
        (slice_starts_with(piece, "-u") && !slice_starts_with(piece, "-undef")))
        start += 2;
    piece = text_between(scanner, start, end);
    bool is_function = is_variable && byte_is_blank(byte_at(scanner, end));
    if (start < end && byte_starts_name(*piece.data) && skip_name(scanner, start) == end &&
        !is_function && byte_at(scanner, start - 1) != '$' && !list_has(keywords, piece))
        add_word(scanner, start, end,
                 slice_starts_with(piece, "CONFIG_") ? WORD_OPTION : WORD_PLAIN);
}

void scan_makefile(const WordScanner *scanner)
{
    bool starts_line = true;
    bool is_include = false;
    for (uint32_t at = text_start(scanner); at < text_end(scanner);) {
        char byte = byte_at(scanner, at);
        uint32_t end = skip_name_with(scanner, at, "./-");
        if (end > at) {
            read_piece(scanner, at, end, is_include);
            is_include |= starts_line &&
                          list_has("include -include sinclude", text_between(scanner, at, end));
            starts_line = false;
        } else if (byte == '#' && !byte_is_one_of(byte_at(scanner, at - 1), "\\$'\"")) {
            end = skip_line(scanner, at);
        } else if (byte_ends_line(byte)) {
            starts_line = true;
            is_include = false;
        }
        at = MAX(end, at + 1);
    }
}
