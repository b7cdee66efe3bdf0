/* The words of each language, and which language a file has. */
#include "base/buffer.h"
#include "support/test.h"
#include "text/words.h"

/* A word is shown with a letter for its kind, "()" if it is called, and "=" if it defines, or "-"
 * if it does so privately. */
static void show(Syntax syntax, Slice text, Buffer *shown)
{
    static const char *const kinds[] = {"", "m:", "t:", "l:", "o:", "c:", "p:"};
    Arena arena = {0};
    WordList words = {0};
    words_scan(syntax, text, &arena, &words);
    vector_each (word, &words) {
        buffer_format(shown, "%s%s%.*s%s", shown->length ? " " : "", kinds[word->kind],
                      SLICE_ARGUMENTS(word->name), word->is_called ? "()" : "");
        if (word->defines)
            buffer_add_byte(shown, word->is_private ? '-' : '=');
    }
    vector_release(&words);
    arena_release(&arena);
}

/* It must be the same with a byte order mark and CRLF. */
static void expect(Syntax syntax, const char *text, const char *wanted)
{
    Buffer plain = {0};
    Buffer saved = {0};
    Buffer shown = {0};
    show(syntax, slice_of(text), &plain);
    assert_string_equal(buffer_string(&plain), wanted);
    buffer_add_string(&saved, "\xEF\xBB\xBF");
    for (const char *at = text; *at; at++)
        buffer_format(&saved, "%s%c", *at == '\n' ? "\r" : "", *at);
    show(syntax, buffer_slice(&saved), &shown);
    assert_string_equal(buffer_string(&shown), wanted);
    buffer_release(&plain);
    buffer_release(&saved);
    buffer_release(&shown);
}

/* The text's first definition must end just after `last`. */
static void expect_end(Syntax syntax, const char *text, const char *last)
{
    Arena arena = {0};
    WordList words = {0};
    words_scan(syntax, slice_of(text), &arena, &words);
    vector_keep_if(word, &words, word->defines);
    assert_int_equal(words.count ? words.items[0].end : 0,
                     (size_t)(strstr(text, last) - text) + strlen(last));
    vector_release(&words);
    arena_release(&arena);
}

static void tells_languages_by_name(void **state)
{
    static const struct {
        const char *path, *start;
        Syntax syntax;
    } files[] = {
        {"a/b.cpp", "", SYNTAX_C},
        {"config.h.in", "", SYNTAX_C},
        {"parse.y", "", SYNTAX_C},
        {"include/vector", "// -*- C++ -*-", SYNTAX_C},
        {"entry.S", "", SYNTAX_ASSEMBLER},
        {"vmlinux.lds.S", "", SYNTAX_LINKER_SCRIPT},
        {"libz.map", "", SYNTAX_LINKER_SCRIPT},
        {"lib/Kconfig.debug", "", SYNTAX_KCONFIG},
        {".config", "", SYNTAX_CONFIGURATION},
        {"x86_64_defconfig", "", SYNTAX_CONFIGURATION},
        {"Makefile.config", "", SYNTAX_MAKE},
        {"config.mk", "", SYNTAX_MAKE},
        {"board.dtsi", "", SYNTAX_DEVICE_TREE},
        {"Documentation/devicetree/bindings/a.txt", "", SYNTAX_BINDING},
        {"CMakeLists.txt", "", SYNTAX_SCRIPT},
        {"configure", "#!/bin/sh", SYNTAX_SCRIPT},
        {"lib.rs", "", SYNTAX_OTHER},
        {"list.unheard", "", SYNTAX_OTHER},
        {"MAINTAINERS", "List", SYNTAX_NONE},
        {"README.arm", "", SYNTAX_NONE},
        {"a.td", "// x", SYNTAX_TABLEGEN},
        {"ci.yaml", "", SYNTAX_NONE},
        {".a.o.cmd", "", SYNTAX_NONE},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (syntax_of(files[i].path, slice_of(files[i].start)) != files[i].syntax)
            fail_msg("%s", files[i].path);
}

static void reads_c(void **state)
{
    (void)state;
    expect(SYNTAX_C, "struct s *p = f(q->m, \"no\"); /* no */ // no\n", "t:s p f() q m:m");
    expect(SYNTAX_C, "struct class *c = d->private; class X : public Y {};",
           "t:class c d m:private t:X Y");
    expect(SYNTAX_C, "#include <a/b.h>\n#if defined(A)\n#error no\n#endif\n(x)", "p:a/b.h A x");
    expect(SYNTAX_C, "#define M(a, b) op_##a##_x(b) + a##b + \\\n c\na\n", "M= c a");
    expect(SYNTAX_C, "void f(void) asm(\"g\") __attribute__((alias(\"h\")));", "f() g alias() h");
    expect(SYNTAX_C,
           "{ asm volatile(\"call f\\n\\t\" M \"mov $N, %0\" : \"=r\"(x)); asm(\"nop\"); }",
           "f() M N x");
    expect(SYNTAX_C, "{ .compatible = \"uart\" }; DECLARE(\"arm,gic\"); get(n, \"ti,size\");",
           "m:compatible c:uart= DECLARE() c:arm,gic= get() n c:ti,size");
    expect_end(SYNTAX_C, "#define A 1 + \\\n 2 // no\nint b;", "2");
}

static void tells_whole_arguments(void **state)
{
    Arena arena = {0};
    WordList words = {0};
    (void)state;
    words_scan(SYNTAX_C, slice_of("RUN(a, b + c, d)"), &arena, &words);
    assert_int_equal(words.count, 5);
    for (size_t i = 0; i < words.count; i++)
        assert_int_equal(words.items[i].is_argument, i == 1 || i == 4);
    vector_release(&words);
}

static void reads_assembler(void **state)
{
    (void)state;
    expect(SYNTAX_ASSEMBLER,
           "movq $A, b(%rip) # no\ncall c@PLT\nadd x0, x1, :lo12:d\nmov r0, #E @ no\n",
           "A b c() d E");
    expect(SYNTAX_ASSEMBLER, "a: nop; b: ret\n1: jmp .Lc\n.Lc:\n.globl b\n",
           "l:a- l:b= l:.Lc l:.Lc- b");
    expect(SYNTAX_ASSEMBLER,
           "SYM_FUNC_START_LOCAL(a)\nSYM_FUNC_END(a)\nLEAF(b)\nEXPORT_SYMBOL(c)\n",
           "SYM_FUNC_START_LOCAL() l:a- SYM_FUNC_END() a LEAF() l:b= EXPORT_SYMBOL() c");
    expect(SYNTAX_ASSEMBLER, "OPEN(a)\nUSE(a)\nMY_END(a)\nUSE(a)\n",
           "OPEN() l:a= USE() a MY_END() a USE() a");
    expect(SYNTAX_ASSEMBLER, ".macro save kind\nbl on_\\kind\\()_irq\n.endm\nsave x\n.set N, 1\n",
           "save- save x N-");
    expect(SYNTAX_ASSEMBLER, "; no\nld r0, [a] ; note: no\n.section .init.text\n", "a");
    expect_end(SYNTAX_ASSEMBLER, "ENTRY(a)\nb: ret\nENDPROC(a)\nnop\n", "ENDPROC(a)");
    expect_end(SYNTAX_ASSEMBLER, ".globl a, b\na: ret\nb: nop\n", "ret");
}

static void reads_linker_scripts(void **state)
{
    (void)state;
    expect(SYNTAX_LINKER_SCRIPT, "ENTRY(go)\n.text : { a = .; *(.text.hot) PROVIDE(b = c); }",
           "go l:a= l:b= c");
    expect(SYNTAX_LINKER_SCRIPT, "# no\n{ global: f; local: *; };", "f");
}

static void reads_options(void **state)
{
    static const char kconfig[] = "config A\n\tbool \"No\" if 64BIT\n\tdefault y\n\thelp\n"
                                  "\t  config NO\n\n\t  Last.\n\nif B\nsource \"a/Kconfig\"\n";
    (void)state;
    expect(SYNTAX_KCONFIG, kconfig, "o:CONFIG_A= o:CONFIG_64BIT o:CONFIG_B p:a/Kconfig");
    expect_end(SYNTAX_KCONFIG, kconfig, "Last.");
    expect(SYNTAX_CONFIGURATION, "CONFIG_A=y\n# CONFIG_B is not set\n# CONFIG_C helps\n",
           "o:CONFIG_A o:CONFIG_B");
    expect(SYNTAX_MAKE, "obj-$(CONFIG_A) += a.o sub/ b.dtb # no\nF := -DN -Wall -Wl,--wrap=f\n",
           "o:CONFIG_A p:a.o p:sub/ p:b.dtb F N f");
}

static void reads_devices(void **state)
{
    static const char tree[] = "#include \"a.h\"\n/include/ \"b.dtsi\"\ngic: chip@1 {\n"
                               "#size-cells = <N>;\ncompatible = \"ab,c\",\n\"d\";\n"
                               "x { p = <&gic>, \"no\"; }; /**/ };\n&gic { };";
    (void)state;
    expect(SYNTAX_DEVICE_TREE, tree, "p:a.h p:b.dtsi l:gic= N c:ab,c c:d l:gic l:gic");
    expect_end(SYNTAX_DEVICE_TREE, tree, "/**/ };");
    expect(SYNTAX_BINDING,
           "$schema: x\nproperties:\n  compatible:\n    description: no\n    oneOf:\n"
           "      - const: ab,one # no\n      - enum:\n          - ab,two\n  reg:\n    const: no\n"
           "if:\n  properties:\n    compatible:\n      const: ab,old\n"
           "examples:\n  - |\n    compatible = \"ab,one\";\n",
           "c:ab,one= c:ab,two= c:ab,old c:ab,one");
    expect(SYNTAX_BINDING,
           "- compatible: one of\n    \"ab,one\" or ab,two.\n- ab,size: no\n"
           "  compatible = \"ab,one\";\n",
           "c:ab,one= c:ab,two= c:ab,one");
}

static void reads_other_languages(void **state)
{
    (void)state;
    expect(SYNTAX_SCRIPT, "def f(): # no\n  '''no'''\n  lib.g(\"h\", \"no no {i}\", '-DJ')\n",
           "f() lib m:g() h i J");
    expect(SYNTAX_OTHER, "fn f<'a>(x: &'a T) { /* no */ g('\"') } // no\n", "f x T g()");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_languages_by_name), cmocka_unit_test(reads_c),
        cmocka_unit_test(tells_whole_arguments),   cmocka_unit_test(reads_assembler),
        cmocka_unit_test(reads_linker_scripts),    cmocka_unit_test(reads_options),
        cmocka_unit_test(reads_devices),           cmocka_unit_test(reads_other_languages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
