/* From one command line to a unit: quoting, launchers, response files and the allow-list. */
#include "index/compdb/flags.h"
#include "index/compdb/shell.h"
#include "support/databases.h"

typedef struct {
    Language language;
    const char *dialect, *macros, *includes, *forced;
    const char *error; /* or NULL */
    const char *compiler, *compiler_flags;
} Shown;

static Shown compile_file(Scratch *scratch, const char *file, const char *line)
{
    DatabaseEntry entry = {.directory = ".", .file = file};
    assert_true(shell_split(&scratch->arena, slice_of(line), &entry.words));
    CompileCommand command;
    Error error;
    Shown shown = {0};
    Interner interner = {.arena = &scratch->arena};
    Unit unit;
    if (command_parse(&command, &entry, scratch->folder, &scratch->arena, &error) &&
        flags_make_unit(&interner, &command, &unit, &error)) {
        shown = (Shown){.language = unit.language,
                        .dialect = show_words(scratch, unit.dialect),
                        .macros = show_words(scratch, unit.macros),
                        .includes = show_words(scratch, unit.includes),
                        .forced = show_words(scratch, unit.forced),
                        .compiler = unit.compiler ? show_path(scratch, unit.compiler) : "",
                        .compiler_flags = show_words(scratch, unit.compiler_flags)};
    } else {
        shown.error = show_path(scratch, error.message);
    }
    interner_release(&interner);
    command_release(&command);
    vector_release(&entry.words);
    return shown;
}

static Shown compile(Scratch *scratch, const char *line)
{
    return compile_file(scratch, "a.c", line);
}

static void splits_as_a_shell_does(void **state)
{
    static const struct {
        const char *line, *words;
    } examples[] = {
        {"  a \t b\r\n", "[a][b]"},
        {"-I\"x y\" 'p q'r", "[-Ix y][p qr]"},
        {"-DS=\\\"a\\ b\\\"", "[-DS=\"a b\"]"},
        {"\"\\\"\\\\\\n\" '\\\"'", "[\"\\\\n][\\\"]"},
        {"a '' b", "[a][][b]"},
        {"a \\\n b\\\r\nc", "[a][bc]"},
        {"$(x) `y` * z\\", "[$(x)][`y`][*][z\\]"},
    };
    Arena *arena = &((Scratch *)*state)->arena;
    Strings words = {0};
    for (size_t i = 0; i < COUNT_OF(examples); i++, words.count = 0) {
        assert_true(shell_split(arena, slice_of(examples[i].line), &words));
        const char *shown = "";
        vector_each (word, &words)
            shown = arena_format(arena, "%s[%s]", shown, *word);
        assert_string_equal(shown, examples[i].words);
    }
    assert_false(shell_split(arena, slice_of("a 'b"), &words));
    assert_false(shell_split(arena, slice_of("a \"b\\\""), &words));
    vector_release(&words);
}

static void joins_values_and_resolves_folders(void **state)
{
    Shown unit = compile(*state, "cc -D A -DB=1 -U C --define-macro D -I x -I./y/../z/ -iquote q "
                                 "-I- -isystem s --sysroot r -isystem=/usr/x -idirafter /n "
                                 "-iprefix p/ -iwithprefixbefore b -iwithprefix w -c a.c");
    assert_string_equal(unit.macros, "-DA -DB=1 -UC -DD");
    assert_string_equal(unit.includes, "-I$/x -I$/z -iquote$/q -I$/p/b");
    assert_string_equal(unit.dialect,
                        "-isystem$/s --sysroot=$/r -isystem=/usr/x -idirafter/n -idirafter$/p/w");
    assert_string_equal(compile(*state, "cc -I=/x --sysroot=r").includes, "-I$/r/x");
    assert_string_equal(compile(*state, "cc -isysroot s -I=x --sysroot=r").includes, "-I$/s/x");
}

static void keeps_what_changes_meaning(void **state)
{
    const char *flags = "-fPIC -fno-exceptions -fno-rtti -funsigned-char -fshort-wchar "
                        "-ffreestanding -fms-extensions -fopenmp -pthread -nostdinc -stdlib=libc++ "
                        "-m32 -march=haswell -mavx2 -mno-sse4.2 -fno-builtin-memcpy "
                        "-fopenmp=libomp -fsanitize=address -fno-sanitize=all -Os -std=c11";
    Scratch *scratch = *state;
    assert_string_equal(compile(scratch, arena_format(&scratch->arena, "cc %s", flags)).dialect,
                        flags);
}

static void drops_warnings_code_generation_and_gcc_flags(void **state)
{
    Shown unit = compile(*state, "gcc -Wall -Werror -w -pedantic -g -pipe -flto -fno-common "
                                 "-ffunction-sections -fno-ipa-sra -fconserve-stack -mfpmath=387 "
                                 "-mpreferred-stack-boundary=3 -mavx256-split-unaligned-load -f "
                                 "--param x=1 -fsanitize=bounds-strict,thread '-fPIC pic' -c a.c");
    assert_string_equal(unit.dialect, "-fsanitize=thread");
}

static void passes_nothing_that_writes_or_runs(void **state)
{
    Shown unit = compile(
        *state, "clang -MD -MF a.d -MJ a.json -Wp,-MMD,a.d -save-temps -fmodules -ftime-trace "
                "-fmodules-cache-path=m -module-dependency-dir m --serialize-diagnostics a.dia "
                "-fplugin=p.so -Xclang -load -Xclang p.so -Xclang=-ast-dump --config c.cfg -B b "
                "-wrapper w -specs=s --offload-arch=native --nvptx-arch-tool=t -ivfsoverlay v "
                "-Xpreprocessor -dependency-file -Xpreprocessor a.d -mllvm -O1 -Xlinker -O2 "
                "-multi-lib-config=c -mcpu=help -fprofile-use=p -o -DX.o -c a.c");
    assert_string_equal(unit.dialect, "");
    assert_string_equal(unit.macros, "");
    assert_string_equal(unit.includes, "");
    assert_string_equal(unit.forced, "");
}

static void drops_a_flag_without_its_value(void **state)
{
    Shown unit = compile(*state, "cc -D '' -isystem '' --sysroot= -DA -I");
    assert_string_equal(unit.macros, "-DA");
    assert_string_equal(unit.includes, "");
    assert_string_equal(unit.dialect, "");
}

static void judges_wrapped_flags_by_the_same_list(void **state)
{
    Shown unit = compile(*state, "cc -Wp,-UA,-DA=2,-MD,a.d -Xpreprocessor -fopenmp -Xclang -I "
                                 "-Xclang x -Xclang=-DB");
    assert_string_equal(unit.macros, "-UA -DA=2 -DB");
    assert_string_equal(unit.includes, "-I$/x");
    assert_string_equal(unit.dialect, "-fopenmp");
}

static void takes_the_last_level_and_the_languages_own_standard(void **state)
{
    const char *line = "cc -O0 -std=c99 -O2 --std c11 -std=c++17";
    assert_string_equal(compile(*state, line).dialect, "-O2 -std=c11");
    assert_string_equal(compile_file(*state, "a.cc", line).dialect, "-O2 -std=c++17");
}

static void chooses_the_language(void **state)
{
    static const struct {
        const char *file, *line;
        Language language;
    } examples[] = {
        {"a.c", "cc -c a.c", LANGUAGE_C},
        {"a.C", "cc -c a.C", LANGUAGE_CXX},
        {"a.c", "/usr/bin/clang++-19 -c a.c", LANGUAGE_CXX},
        {"a.c", "clang --driver-mode=g++ -c a.c", LANGUAGE_CXX},
        {"a.c", "g++ -x c -c a.c -x none", LANGUAGE_C},
        {"a.c", "g++ -xc -xnone -c a.c", LANGUAGE_CXX},
        {"a.h", "gcc -xc++-header a.h", LANGUAGE_CXX},
        {"a.h", "gcc -std=c++17 a.h", LANGUAGE_CXX},
        {"a.h", "gcc a.h", LANGUAGE_C},
        {"a.S", "g++ -c a.S", LANGUAGE_OTHER},
        {"a.c", "cc -x assembler-with-cpp a.c", LANGUAGE_OTHER},
        {"a.c", "clang -x hip -c a.c", LANGUAGE_OTHER},
        {"a.c", "icx -xHost -c a.c", LANGUAGE_C},
        {"a.c", "icx -x c++ -xcore-avx2 -c a.c", LANGUAGE_CXX},
        {"a.f90", "gfortran -c a.f90", LANGUAGE_OTHER},
        {"a.c", "/usr/bin/ccache distcc g++ -c a.c", LANGUAGE_CXX},
        {"a.c", "A=/x env -i -u B C=1 sccache c++ -c a.c", LANGUAGE_CXX},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (compile_file(*state, examples[i].file, examples[i].line).language !=
            examples[i].language)
            fail_msg("wrong language for: %s", examples[i].line);
}

static void finds_the_compilation_in_a_list_of_commands(void **state)
{
    assert_string_equal(compile(*state, "cd sub && cc -Ix -c ../a.c && tool -Iy a.o").includes,
                        "-I$/sub/x");
    assert_string_equal(compile(*state, "distcc -DA -c a.c").macros, "-DA");
    assert_string_equal(compile(*state, "distcc -D A -c a.c").macros, "-DA");
}

static void keeps_the_compiler_and_the_flags_that_only_it_takes(void **state)
{
    Shown shown = compile(*state, "ccache sh4-linux-gnu-gcc-12 -m4 -fopenacc --specs=nano.specs "
                                  "-specs x/y.specs -mfoo=../z -mllvm x -fplugin=p -B. -m32");
    assert_string_equal(shown.compiler, "sh4-linux-gnu-gcc-12");
    assert_string_equal(shown.compiler_flags, "-m4 -fopenacc -specs=nano.specs -specs=$/x/y.specs");
    assert_string_equal(shown.dialect, "-m32");

    touch_files(*state, "kit/bin/gcc");
    assert_string_equal(compile(*state, "kit/bin/gcc").compiler, "$/kit/bin/gcc");
    assert_string_equal(compile(*state, "env PATH=none:kit/bin gcc").compiler, "$/kit/bin/gcc");
}

static void reads_folders_from_the_commands_variables(void **state)
{
    Shown shown = compile(*state, "env CPATH=a::/b C_INCLUDE_PATH=c CPLUS_INCLUDE_PATH=d cc -Ie");
    assert_string_equal(shown.includes, "-I$/e -I$/a -I$ -I/b");
    assert_string_equal(shown.dialect, "-isystem$/c");
    assert_string_equal(compile(*state, "CPATH= cc").includes, "");
}

static void reads_forced_headers_as_text(void **state)
{
    touch_files(*state, "here.h pch.hxx");
    assert_string_equal(compile(*state, "cc -imacros here.h -include searched.h").forced,
                        "$/here.h searched.h");
    assert_string_equal(compile(*state, "cc -Xclang -include-pch -Xclang pch.hxx.pch "
                                        "-Xclang -include -Xclang pch.hxx")
                            .forced,
                        "$/pch.hxx");
    assert_string_equal(compile(*state, "cc -include-pch pch.hxx.pch").forced, "$/pch.hxx");
    assert_string_equal(compile(*state, "cc -include-pch gone.h.pch").forced, "");
}

static void searches_beside_a_linked_source(void **state)
{
    touch_files(*state, "real/a.c");
    scratch_link(*state, "view/a.c", "../real/a.c");
    assert_string_equal(compile_file(*state, "view/a.c", "cc -Ix").includes, "-iquote$/view -I$/x");
}

static void expands_response_files(void **state)
{
    scratch_write(*state, "sub/outer.rsp", "\xEF\xBB\xBF-DA\r\n@inner.rsp\r\n-DC -I\r\n");
    scratch_write(*state, "inner.rsp", "\"-DB=two words\" -MD");
    Shown unit = compile(*state, "cc @sub/outer.rsp x @missing.rsp -DD -I @scope");
    assert_string_equal(unit.macros, "-DA -DB=two words -DC -DD");
    assert_string_equal(unit.includes, "-I$/x -I$/@scope");
}

static void refuses_endless_or_broken_response_files(void **state)
{
    Scratch *scratch = *state;
    scratch_write(scratch, "loop", "@loop");
    assert_contains(compile(scratch, "cc @loop").error, "nest more than 16 deep at $/loop");
    scratch_write(scratch, "open", "-DA='");
    assert_contains(compile(scratch, "cc @open").error, "open has a quotation mark");
    for (int level = 0; level < 12; level++)
        scratch_write(scratch, arena_format(&scratch->arena, "%d", level),
                      arena_format(&scratch->arena, "@%d @%d", level + 1, level + 1));
    assert_contains(compile(scratch, "cc @0").error, "limit of 1024 files");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(splits_as_a_shell_does),
        scratch_test(joins_values_and_resolves_folders),
        scratch_test(keeps_what_changes_meaning),
        scratch_test(drops_warnings_code_generation_and_gcc_flags),
        scratch_test(passes_nothing_that_writes_or_runs),
        scratch_test(drops_a_flag_without_its_value),
        scratch_test(judges_wrapped_flags_by_the_same_list),
        scratch_test(takes_the_last_level_and_the_languages_own_standard),
        scratch_test(chooses_the_language),
        scratch_test(finds_the_compilation_in_a_list_of_commands),
        scratch_test(keeps_the_compiler_and_the_flags_that_only_it_takes),
        scratch_test(reads_folders_from_the_commands_variables),
        scratch_test(reads_forced_headers_as_text),
        scratch_test(searches_beside_a_linked_source),
        scratch_test(expands_response_files),
        scratch_test(refuses_endless_or_broken_response_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
