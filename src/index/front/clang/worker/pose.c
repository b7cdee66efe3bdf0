/* Builds the pose from a Toolchain in three steps: the target and the standard, the include
 * folders, and the macros. The dialect's `fallback` gets only those flags that libclang also
 * needs when it does not pose. */
#include "index/front/clang/worker/pose.h"

#include "base/file.h"
#include "base/path.h"

typedef struct {
    const Toolchain *toolchain;
    Language language;
    Arena *arena;
    Dialect *dialect;
} Pose;

static void add_words(Pose *pose, Strings *list, const char *words)
{
    for (char *rest = arena_string(pose->arena, words); rest && *rest;)
        vector_push(list, strsep(&rest, " "));
}

static bool has(const Pose *pose, const char *macro)
{
    return toolchain_macro(pose->toolchain, macro) != NULL;
}

static long number(const Pose *pose, const char *macro)
{
    return toolchain_number(pose->toolchain, macro);
}

static bool is_gcc(const Pose *pose)
{
    return has(pose, "__GNUC__") && !has(pose, "__clang__");
}

/* ---- The target, its types and the standard ---- */

const char *pose_target(const Toolchain *toolchain, Arena *arena)
{
    const char *target = toolchain->target;
    long pointer = toolchain_number(toolchain, "__SIZEOF_POINTER__");
    if (!target || !*target)
        return NULL;
    /* One gcc serves both word sizes, whatever its name says, and its name may say neither. */
    if (string_starts_with(target, "riscv") && pointer)
        return arena_format(arena, "--target=riscv%d%s", pointer == 8 ? 64 : 32,
                            target + strcspn(target, "-"));
    return arena_format(arena, "--target=%s", target);
}

/* A target with the sizes, the alignment and the byte order of one that libclang lacks. */
static void add_stand_in_target(Pose *pose)
{
    const char *order = toolchain_macro(pose->toolchain, "__BYTE_ORDER__");
    bool is_big = order && strstr(order, "BIG");
    long alignment = number(pose, "__BIGGEST_ALIGNMENT__");
    const char *processor = is_big ? "mips" : "mipsel";
    const char *more = "";
    if (number(pose, "__SIZEOF_INT__") == 2) {
        processor = alignment == 1 ? "avr" : "msp430";
    } else if (number(pose, "__SIZEOF_POINTER__") == 8) {
        processor = is_big ? "mips64" : "mips64el";
    } else if (alignment == 4 && !is_big) {
        processor = "i386";
        more = "-mlong-double-64";
    } else if (alignment > 0 && alignment < 8) {
        more = arena_format(pose->arena, "-fpack-struct=%ld", alignment);
    }
    const char *system = strstr(pose->toolchain->target, "linux") ? "linux-gnu" : "none-elf";
    add_words(pose, &pose->dialect->flags,
              arena_format(pose->arena, "--target=%s-%s %s", processor, system, more));
    if (!pose->toolchain->has_all_macros) /* Otherwise -undef takes these away with all the rest. */
        add_words(pose, &pose->dialect->macros,
                  "-U__i386__ -U__i386 -Ui386 -U__mips__ -U__mips -U_mips -Umips -U__mips64 "
                  "-U__MIPSEL__ -U__MIPSEB__");
}

/* A draft gives a date before its standard's, as gcc 12 gives 202000 for C23. */
static void add_standard(Pose *pose)
{
    static const struct {
        long last_date;
        const char *name;
    } c[] = {{199409, "89"}, {199901, "99"}, {201112, "11"},
             {201710, "17"}, {202311, "2x"}, {0, "2y"}},
      cxx[] = {{199711, "++98"}, {201103, "++11"}, {201402, "++14"}, {201703, "++17"},
               {202002, "++20"}, {202302, "++2b"}, {0, "++2c"}};
    bool is_c = pose->language == LANGUAGE_C;
    long date = number(pose, is_c ? "__STDC_VERSION__" : "__cplusplus");
    if (!date && !(is_c && pose->toolchain->has_all_macros))
        return;
    size_t row = 0;
    while ((is_c ? c : cxx)[row].last_date && date > (is_c ? c : cxx)[row].last_date)
        row++;
    vector_push(&pose->dialect->flags,
                arena_format(pose->arena, "-std=%s%s", has(pose, "__STRICT_ANSI__") ? "c" : "gnu",
                             (is_c ? c : cxx)[row].name));
}

/* These follow the unit's own flags. What a compiler does by default shows only in its macros. */
static void add_switches(Pose *pose)
{
    Strings *flags = &pose->dialect->flags;
    if (number(pose, "__ARM_SIZEOF_MINIMAL_ENUM") == 1)
        vector_push(flags, "-fshort-enums");
    if (slice_is_one_of(slice_of("-fcoroutines"), flags->items, flags->count))
        vector_push(flags, "-Xclang=-fcoroutines"); /* clang's driver takes it, but drops it. */
    if (!pose->toolchain->has_all_macros)
        return;
    vector_push(flags, has(pose, "__CHAR_UNSIGNED__") ? "-funsigned-char" : "-fsigned-char");
    if (number(pose, "__SIZEOF_WCHAR_T__") == 2 && number(pose, "__SIZEOF_INT__") > 2)
        vector_push(flags, "-fshort-wchar");
    if (has(pose, "__AVR__") && number(pose, "__SIZEOF_DOUBLE__") == 8)
        vector_push(flags, "-mdouble=64");
    if (pose->language != LANGUAGE_C && has(pose, "__cpp_concepts") &&
        number(pose, "__cplusplus") <= 201703)
        add_words(pose, flags, "-std=gnu++20 -fno-char8_t"); /* gcc's -fconcepts */
}

/* ---- Folders ---- */

static bool has_header(Pose *pose, const char *folder, const char *name)
{
    return file_is_regular(path_join(pose->arena, folder, name));
}

/* The compiler's own folder has the headers that no C library can write. */
static const char *own_folder(Pose *pose)
{
    vector_each (folder, &pose->toolchain->folders)
        if (has_header(pose, *folder, "stddef.h") && has_header(pose, *folder, "stdarg.h"))
            return *folder;
    return NULL;
}

static void add_folder(Pose *pose, Strings *flags, const char *folder)
{
    vector_push(flags, arena_format(pose->arena, "-isystem%s", folder));
}

/* Some of a compiler's own headers are written in its built-in functions. Beside the worker lie
 * replacements (see stand_ins.cmake), in folders that are each named for a header that they serve.
 */
static void add_stand_in_headers(Pose *pose, const char *own)
{
    const char *worker = path_resolve(pose->arena, "/proc/self/exe");
    const char *folder = path_join(pose->arena, path_folder(pose->arena, worker), "include");
    Strings names = file_list(pose->arena, folder);
    vector_sort(&names, compare_strings);
    vector_each (name, &names)
        if (has_header(pose, own, arena_format(pose->arena, "%s.h", *name)))
            add_folder(pose, &pose->dialect->flags, path_join(pose->arena, folder, *name));
    vector_release(&names);
}

/* In the fallback, libclang's own headers take the place of the compiler's, which still supply what
 * only they have, such as <omp.h>. */
static void add_folders(Pose *pose)
{
    if (!pose->toolchain->has_folders)
        return;
    Strings *flags = &pose->dialect->flags;
    Strings *fallback = &pose->dialect->fallback;
    const char *own = own_folder(pose);
    const char *nothing_else = own ? "-nostdinc" : "-nostdlibinc";
    vector_push(flags, nothing_else);
    vector_push(fallback, nothing_else);
    vector_each (folder, &pose->toolchain->folders) {
        if (*folder == own)
            add_stand_in_headers(pose, own);
        add_folder(pose, flags, *folder);
        add_folder(pose, fallback, *folder == own ? CLANG_RESOURCE_DIR "/include" : *folder);
    }
    if (own)
        vector_push(fallback, arena_format(pose->arena, "-idirafter%s", own));
}

/* ---- Macros ---- */

static const char *as_flag(Pose *pose, const char *macro)
{
    int head = (int)strcspn(macro, " ");
    return arena_format(pose->arena, "-D%.*s=%s", head, macro, macro + head + (macro[head] != 0));
}

/* Some macros promise types that libclang lacks. Given __FLT32_DIG__, the C++ library would
 * specialize its templates for both float and _Float32, which are one type here. And gcc has read
 * <stdc-predef.h> unasked, which libclang does only if its guard is not defined. */
static bool is_left_out(const Pose *pose, const char *macro)
{
    static const char *const starts[] = {"__STDCPP_FLOAT", "__STDCPP_BFLOAT", "__BFLT16_",
                                         "_STDC_PREDEF_H ", (ANSWER_OF_DEFINED)};
    static const char *const in_cxx[] = {"__FLT32_DIG__", "__FLT64_DIG__", "__FLT128_DIG__"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(macro, starts[i]))
            return true;
    return pose->language != LANGUAGE_C &&
           slice_is_one_of((Slice){macro, strcspn(macro, " ")}, in_cxx, COUNT_OF(in_cxx));
}

/* libclang lacks the suffixes of gcc's _FloatN types, as in 3.4e+38F32. */
static const char *with_plain_suffix(Pose *pose, const char *macro)
{
    static const char *const suffixes[][2] = {
        {"F32", "F"}, {"F64", ""}, {"F32x", ""}, {"F64x", "L"}, {"F128", "L"}};
    for (size_t i = 0; string_starts_with(macro, "__FLT") && i < COUNT_OF(suffixes); i++)
        if (slice_ends_with(slice_of(macro), suffixes[i][0]))
            return arena_format(pose->arena, "%.*s%s",
                                (int)(strlen(macro) - strlen(suffixes[i][0])), macro,
                                suffixes[i][1]);
    return macro;
}

/* An answer is a macro such as `__refscope_builtin_NAME ,1,`. Pasted together, it moves its value
 * to the second of three arguments; a name without an answer leaves 0 there. That also works for
 * `clang::fallthrough`. Of gcc's own `gnu::` attributes, each counts as supported. */
static void add_feature_tests(Pose *pose)
{
    static const char *const answered[][2] = {
        {"__has_builtin", ANSWER_OF_BUILTIN},         {"__has_attribute", ANSWER_OF_ATTRIBUTE},
        {"__has_cpp_attribute", ANSWER_OF_ATTRIBUTE}, {"__has_c_attribute", ANSWER_OF_C_ATTRIBUTE},
        {"__has_feature", ANSWER_OF_FEATURE},         {"__has_extension", ANSWER_OF_EXTENSION},
    };
    Strings *macros = &pose->dialect->macros;
    add_words(pose, macros,
              "-D__refscope_second(a,b,...)=b -D__refscope_pick(a)=__refscope_second(a,0,) "
              "-D__refscope_answer(kind,name)=__refscope_pick(kind##name) "
              "-D" ANSWER_OF_ATTRIBUTE "gnu=,1, -D" ANSWER_OF_ATTRIBUTE "__gnu__=,1, "
              "-D" ANSWER_OF_C_ATTRIBUTE "gnu=,1, -D" ANSWER_OF_C_ATTRIBUTE "__gnu__=,1,");
    /* Otherwise gcc's C++ library turns to __integer_pack, for which nothing can stand in. */
    vector_push(macros, "-D" ANSWER_OF_BUILTIN "__make_integer_seq=,1,");
    if (has(pose, ANSWER_OF_BUILTIN "__remove_reference"))
        vector_push(macros, "-D__remove_reference(...)=__remove_reference_t(__VA_ARGS__)");
    for (size_t i = 0; i < COUNT_OF(answered); i++)
        vector_push(macros, arena_format(pose->arena, "-D%s(name)=__refscope_answer(%s,name)",
                                         answered[i][0], answered[i][1]));
    /* A prelude forgets that a built-in test was undefined, unless it was redefined first. */
    for (const char *const *test = toolchain_tests; *test; test++)
        if (!has(pose, arena_format(pose->arena, ANSWER_OF_DEFINED "%s", *test)))
            add_words(pose, macros, arena_format(pose->arena, "-D%s -U%s", *test, *test));
}

/* Only gcc has these built-in functions. Code calls them once it sees gcc, or a yes from
 * __has_builtin, as <format> does __builtin_toupper. Each stand-in has the right type and uses its
 * arguments. Those that a constant expression may call also give the right value, if C can. */
static void add_gcc_functions(Pose *pose)
{
    static const char *const functions[] = {
        "va_arg_pack()=0",
        "va_arg_pack_len()=0",
        "has_attribute(...)=0",
        "assoc_barrier(x)=(x)",
        "speculation_safe_value(x,...)=(x)",
        "shuffle(x,...)=((void)(__VA_ARGS__),(x))",
        "clear_padding(x)=((void)(x))",
        "stack_address()=__builtin_frame_address(0)",
        "add_overflow_p(a,b,c)=((a)+(b)!=(__typeof__(c))((a)+(b)))",
        "sub_overflow_p(a,b,c)=((a)-(b)!=(__typeof__(c))((a)-(b)))",
        "mul_overflow_p(a,b,c)=((a)*(b)!=(__typeof__(c))((a)*(b)))",
        ("bswap128(x)=((__uint128_t)__builtin_bswap64(x)<<64|"
         "__builtin_bswap64((__uint128_t)(x)>>64))"),
        "stdc_bit_width(x)=(64U-__builtin_clzg((unsigned long long)(x),64))",
        "stdc_bit_ceil(x)=((__typeof__(x))(1ULL<<__builtin_stdc_bit_width((x)?(x)-1:0)))",
        "isdigit(c)=((int)((unsigned)(c)-'0'<10))",
        "islower(c)=((int)((unsigned)(c)-'a'<26))",
        "isupper(c)=((int)((unsigned)(c)-'A'<26))",
        "isalpha(c)=__builtin_islower((c)|32)",
        "isalnum(c)=(__builtin_isalpha(c)|__builtin_isdigit(c))",
        "isxdigit(c)=(__builtin_isdigit(c)|((unsigned)((c)|32)-'a'<6))",
        "isspace(c)=((int)((c)==32||(unsigned)(c)-9<5))",
        "tolower(c)=((int)(c)+32*__builtin_isupper(c))",
        "toupper(c)=((int)(c)-32*__builtin_islower(c))",
        "strnlen(s,n)=((void)(n),__builtin_strlen(s))",
        "puts(s)=__builtin_printf(s)",
        "putchar(c)=__builtin_printf(\"%c\",c)",
        "exit(status)=((void)(status),__builtin_abort())",
        "isnanf=__builtin_isnan",
        "isnanl=__builtin_isnan",
        "isinff=__builtin_isinf",
        "isinfl=__builtin_isinf",
    };
    Strings *macros = &pose->dialect->macros;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        vector_push(macros, arena_format(pose->arena, "-D__builtin_%s", functions[i]));
    /* These have one name for each of gcc's floating types, as in HUGE_VAL_F32 and HUGE_VALQ. */
    static const char *const families[] = {"copysign", "fabs", "huge_val", "inf", "nan", "nans"};
    static const char *const types[][2] = {
        {"f32", "f"}, {"f64", ""}, {"f32x", ""}, {"f64x", "l"}, {"q", "f128"}};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (size_t k = 0; k < COUNT_OF(types); k++)
            vector_push(macros, arena_format(pose->arena, "-D__builtin_%s%s=__builtin_%s%s",
                                             families[i], types[k][0], families[i], types[k][1]));
}

/* System headers and projects use these once they see a recent gcc. */
static void add_gcc_extensions(Pose *pose)
{
    Strings *macros = &pose->dialect->macros;
    add_gcc_functions(pose);
    vector_push(macros, "-D__malloc__(...)=__malloc__");
    if (has(pose, "__SEG_GS"))
        add_words(pose, macros,
                  "-D__seg_gs=__attribute__((address_space(256))) "
                  "-D__seg_fs=__attribute__((address_space(257)))");
    if (has(pose, "__SIZEOF_FLOAT80__"))
        vector_push(macros, "-D__float80=long double");
    /* Before these versions, the C library declares the types itself. */
    if (number(pose, "__GNUC__") < (pose->language == LANGUAGE_C ? 7 : 13))
        return;
    add_words(pose, macros, "-D_Float32=float -D_Float64=double -D_Float32x=double");
    vector_push(macros, "-D_Float64x=long double");
    vector_push(macros, has(pose, "__SIZEOF_FLOAT128__") ? "-D_Float128=__float128"
                                                         : "-D_Float128=long double");
}

static void add_macros(Pose *pose)
{
    Strings *macros = &pose->dialect->macros;
    if (pose->toolchain->has_all_macros) {
        vector_push(&pose->dialect->flags, "-undef");
        /* Even then libclang defines these. */
        add_words(pose, macros,
                  "-U__STDC_EMBED_EMPTY__ -U__STDC_EMBED_FOUND__ -U__STDC_EMBED_NOT_FOUND__ "
                  "-U__STDC_UTF_16__ -U__STDC_UTF_32__ -U__STDC_NO_THREADS__ -U__STDCPP_THREADS__ "
                  "-U__STDCPP_DEFAULT_NEW_ALIGNMENT__ -U__GCC_HAVE_DWARF2_CFI_ASM");
    } else if (is_gcc(pose)) {
        add_words(pose, macros,
                  "-U__clang__ -U__clang_major__ -U__clang_minor__ -U__clang_patchlevel__ "
                  "-U__clang_version__ -U__llvm__");
    }
    vector_each (macro, &pose->toolchain->macros) {
        if (is_left_out(pose, *macro))
            continue;
        const char *flag = as_flag(pose, with_plain_suffix(pose, *macro));
        vector_push(macros, flag);
        if (strstr(flag, "_TYPE__="))
            vector_push(&pose->dialect->fallback, flag);
    }
    if (!is_gcc(pose))
        return;
    if (pose->toolchain->has_all_macros && has(pose, ANSWER_OF_DEFINED "__COUNTER__"))
        add_feature_tests(pose);
    add_gcc_extensions(pose);
    vector_push(&pose->dialect->fallback, "-D__malloc__(...)=__malloc__");
}

void pose_dialect(const Job *job, bool lacks_target, Arena *arena, Dialect *dialect)
{
    Pose pose = {&job->toolchain, job->dialect.language, arena, dialect};
    dialect->language = pose.language;
    const char *target = pose_target(pose.toolchain, arena);
    if (lacks_target)
        add_stand_in_target(&pose);
    else if (target)
        vector_push(&dialect->flags, target);
    add_standard(&pose);
    vector_each (flag, &job->dialect.flags)
        vector_push(&dialect->flags, *flag);
    add_switches(&pose);
    vector_each (flag, &dialect->flags)
        vector_push(&dialect->fallback, *flag);
    add_folders(&pose);
    add_macros(&pose);
    /* Without the pose, a stand-in target would show as itself. */
    if (lacks_target || !(pose.toolchain->has_all_macros || is_gcc(&pose)))
        dialect->fallback.count = 0;
}
