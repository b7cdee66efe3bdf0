/* Tells a file's language from its name, and failing that from how it starts. An extension that is
 * not known may be that of a file which a build reads, so such a file is scanned. */
#include "text/words/scanner.h"

#include "base/path.h"

typedef struct {
    Syntax syntax;
    const char *list;
} SyntaxRow;

/* Without their dots. The commonest come first. */
static const SyntaxRow extensions[] = {
    {SYNTAX_C, "c h cpp cc cxx c++ hpp hh hxx h++ C H CPP inc inl ipp tcc tpp txx def cu cuh hip m "
               "mm cl cppm ccm cxxm c++m ixx mpp mxx ino y yy ypp l lex lpp re"},
    {SYNTAX_DEVICE_TREE, "dts dtsi dtso overlay"},
    {SYNTAX_ASSEMBLER, "S s sx asm ASM nasm"},
    {SYNTAX_LINKER_SCRIPT, "ld lds ldscript map ver version sym syms symbols exp exports"},
    {SYNTAX_TABLEGEN, "td"},
    {SYNTAX_MAKE, "mk mak make am"},
    {SYNTAX_CONFIGURATION, "config defconfig kunitconfig"},
    {SYNTAX_KCONFIG, "kconfig"},
    {SYNTAX_SCRIPT, "py pyi pyx pxd sh bash zsh ksh pl pm rb tcl awk sed cmake ac m4 bzl bazel gn "
                    "gni gyp gypi pro pri r R jl nim ps1 tbl conf cfg"},
    {SYNTAX_NONE,
     "rst txt yaml yml md markdown json jsonl svg adoc asciidoc org tex texi rtf pod man dox "
     "html htm css scss xml xsl xsd plist toml ini lock csv tsv log out diff patch po pot dot bib "
     "ipynb ll mir mlir test expected golden hex ihex pem crt symvers order d o a so ko obj lib "
     "dll exe bin pdf png jpg jpeg gif ico ppm pbm eps ps gz xz bz2 zip tar orig rej bak TXT"},
};

/* A name has its row's syntax also with an unknown extension, as Makefile.lib has. */
static const SyntaxRow stems[] = {
    {SYNTAX_MAKE, "Makefile makefile GNUmakefile Kbuild Build Platform"},
    {SYNTAX_KCONFIG, "Kconfig"},
    {SYNTAX_CONFIGURATION, "config sdkconfig"},
    {SYNTAX_SCRIPT, "meson BUILD WORKSPACE SConstruct SConscript wscript Rakefile Dockerfile"},
    {SYNTAX_NONE, "README LICENSE COPYING NEWS TODO ChangeLog CHANGES INSTALL AUTHORS Doxyfile"},
};

static const SyntaxRow *find_row(const SyntaxRow *rows, size_t count, Slice word)
{
    for (size_t i = 0; i < count; i++)
        if (list_has(rows[i].list, word))
            return &rows[i];
    return NULL;
}

static bool is_among_bindings(const char *path)
{
    return strstr(path, "devicetree/bindings/") || strstr(path, "dts/bindings/") ||
           strstr(path, "device-tree-bindings/") || strstr(path, "upstream/Bindings/");
}

/* C++ headers such as <vector> have no extension, and scripts need none. */
static Syntax syntax_of_start(Slice start)
{
    static const char *const starts_of_c[] = {"/*", "//", "#if", "#include", "#pragma", "#define"};
    start = slice_range(start, utf8_mark_length(start), start.length);
    if (slice_starts_with(start, "#!"))
        return SYNTAX_SCRIPT;
    for (size_t i = 0; i < COUNT_OF(starts_of_c); i++)
        if (slice_starts_with(start, starts_of_c[i]))
            return SYNTAX_C;
    return SYNTAX_NONE;
}

/* A template has the language of what is made from it. */
static Slice without_template_suffix(Slice name)
{
    static const char *const suffixes[] = {".in", "_shipped", ".template", ".tmpl"};
    if (slice_ends_with(name, ".h.cmake"))
        return slice_range(name, 0, name.length - strlen(".cmake"));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (slice_ends_with(name, suffixes[i]))
            return slice_range(name, 0, name.length - strlen(suffixes[i]));
    return name;
}

static Syntax syntax_of_special_name(Slice name, Syntax otherwise)
{
    if (slice_ends_with(name, ".lds.S") || slice_ends_with(name, ".ld.S"))
        return SYNTAX_LINKER_SCRIPT;
    if (slice_is(name, "CMakeLists.txt"))
        return SYNTAX_SCRIPT;
    if (slice_ends_with(name, "symbols.txt") || slice_ends_with(name, "exports.txt"))
        return SYNTAX_LINKER_SCRIPT;
    if (slice_ends_with(name, "defconfig"))
        return SYNTAX_CONFIGURATION;
    /* These list what a build made, and no build reads them. */
    if (slice_is(name, "System.map") || slice_ends_with(name, ".js.map"))
        return SYNTAX_NONE;
    return otherwise;
}

static Syntax syntax_of_name(const char *path, Slice name, bool is_template, Slice start)
{
    const char *first_dot = memchr(name.data, '.', name.length);
    const char *last_dot = memrchr(name.data, '.', name.length);
    Slice stem = first_dot ? (Slice){name.data, (size_t)(first_dot - name.data)} : name;
    Slice extension =
        slice_range(name, last_dot ? (size_t)(last_dot - name.data) + 1 : name.length, name.length);
    const SyntaxRow *row = find_row(extensions, COUNT_OF(extensions), extension);
    if (row && row->syntax == SYNTAX_NONE && list_has("yaml yml txt", extension))
        return is_among_bindings(path) ? SYNTAX_BINDING : SYNTAX_NONE;
    if (row && row->syntax == SYNTAX_C && !slice_is(stem, "Makefile"))
        return SYNTAX_C;
    /* Makefile.config is a makefile, but config.mk and Kconfig.py are what they end in. */
    const SyntaxRow *named = find_row(stems, COUNT_OF(stems), stem);
    if (named && (!row || slice_is(stem, "Makefile")) &&
        (!last_dot || named->syntax != SYNTAX_CONFIGURATION))
        return named->syntax;
    if (row) /* .ll is also the extension of a C++ lexer */
        return slice_is(extension, "ll") &&
                       (slice_starts_with(start, "%") || slice_starts_with(start, "/*"))
                   ? SYNTAX_C
                   : row->syntax;
    if (slice_starts_with(name, "Kconfig"))
        return SYNTAX_KCONFIG;
    if (is_template)
        return slice_is(name, "Config") ? SYNTAX_KCONFIG : SYNTAX_OTHER;
    /* Hidden files hold tools' settings, and a number is a manual's section or a version. */
    bool has_extension = stem.length && extension.length && !byte_is_digit(*extension.data);
    return has_extension ? SYNTAX_OTHER : syntax_of_start(start);
}

Syntax syntax_of(const char *path, Slice start)
{
    Slice whole = slice_of(path_name(path));
    if (slice_ends_with(whole, ".c") || slice_ends_with(whole, ".h"))
        return SYNTAX_C;
    Slice name = without_template_suffix(whole);
    return syntax_of_special_name(name,
                                  syntax_of_name(path, name, name.length < whole.length, start));
}

bool is_named_like_a_source(const char *path)
{
    return list_has(".c .cc .cp .cpp .cxx .c++ .C .CC .CPP .cu .hip .m .mm .y .yy .l .ll "
                    ".S .s .sx .asm .dts .dtso",
                    slice_of(path_extension(path)));
}
