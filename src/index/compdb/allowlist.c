#include "index/compdb/allowlist.h"

#include "base/memory.h"
#include "base/slice.h"

/* The first match wins, so a name stands before the names that it begins with. */
static const CompilerOption options[] = {
    {"-D", OPTION_MACRO, "-D"},
    {"-U", OPTION_MACRO, "-U"},
    {"-I", OPTION_INCLUDE_FOLDER, "-I"},
    {"--define-macro=", OPTION_MACRO, "-D"},
    {"--undefine-macro=", OPTION_MACRO, "-U"},
    {"--include-directory=", OPTION_INCLUDE_FOLDER, "-I"},
    {"-iquote", OPTION_INCLUDE_FOLDER, "-iquote"},
    {"-isystem-after", OPTION_SYSTEM_FOLDER, "-idirafter"},
    {"-isystem", OPTION_SYSTEM_FOLDER, "-isystem"},
    {"-idirafter", OPTION_SYSTEM_FOLDER, "-idirafter"},
    {"-cxx-isystem", OPTION_SYSTEM_FOLDER, "-cxx-isystem"},
    {"-stdlib++-isystem", OPTION_SYSTEM_FOLDER, "-stdlib++-isystem"},
    {"-iframework", OPTION_SYSTEM_FOLDER, "-iframework"},
    {"-F", OPTION_SYSTEM_FOLDER, "-F"},
    {"-isysroot", OPTION_SYSTEM_FOLDER, "-isysroot"},
    {"--sysroot=", OPTION_SYSTEM_FOLDER, "--sysroot="},
    {"--gcc-toolchain=", OPTION_SYSTEM_FOLDER, "--gcc-toolchain="},
    {"--gcc-install-dir=", OPTION_SYSTEM_FOLDER, "--gcc-install-dir="},
    {"--embed-directory=", OPTION_SYSTEM_FOLDER, "--embed-dir="},
    {"--embed-dir=", OPTION_SYSTEM_FOLDER, "--embed-dir="},
    {"-iprefix", OPTION_PREFIX, NULL},
    {"-iwithprefixbefore", OPTION_PREFIXED_INCLUDE_FOLDER, "-I"},
    {"-iwithprefix", OPTION_PREFIXED_SYSTEM_FOLDER, "-idirafter"},
    {"-include-pch", OPTION_PRECOMPILED_HEADER, NULL},
    {"-include", OPTION_FORCED_HEADER, NULL},
    {"-imacros", OPTION_FORCED_HEADER, NULL},
    {"--include=", OPTION_FORCED_HEADER, NULL},
    {"--imacros=", OPTION_FORCED_HEADER, NULL},
    {"-x", OPTION_LANGUAGE, NULL},
    {"--language=", OPTION_LANGUAGE, NULL},
    {"--driver-mode=", OPTION_DRIVER_MODE, NULL},
    {"-std=", OPTION_STANDARD, "-std="},
    {"--std=", OPTION_STANDARD, "-std="},
    {"--target=", OPTION_TARGET, "--target="},
    {"-target=", OPTION_TARGET, "--target="},
    {"-triple=", OPTION_TARGET, "--target="},
    {"-fsanitize=", OPTION_SANITIZERS, "-fsanitize="},
    {"-fno-sanitize=", OPTION_SANITIZERS, "-fno-sanitize="},
    {"-specs=", OPTION_SPECS, NULL},
    {"--specs=", OPTION_SPECS, NULL},
    {"-o", OPTION_IGNORED, NULL},
    {"-MF", OPTION_IGNORED, NULL},
    {"-MT", OPTION_IGNORED, NULL},
    {"-MQ", OPTION_IGNORED, NULL},
    {"-MJ", OPTION_IGNORED, NULL},
    {"-mllvm=", OPTION_IGNORED, NULL},
    {"-Xlinker=", OPTION_IGNORED, NULL},
    {"-Xassembler=", OPTION_IGNORED, NULL},
    {"-Xanalyzer=", OPTION_IGNORED, NULL},
    {"-Xarch_device=", OPTION_IGNORED, NULL},
    {"-Xcuda-ptxas=", OPTION_IGNORED, NULL},
    {"-Xopenmp-target=", OPTION_IGNORED, NULL},
};

/* Each list of switches is one string, with a space on both sides of every name. A name that ends
 * in "=" takes any value. */

static const char plain_switches[] =
    " -O -O0 -O1 -O2 -O3 -O4 -Ofast -Og -Os -Oz -ansi -pthread -trigraphs -undef"
    " -nostdinc -nostdinc++ -nostdlibinc -nobuiltininc -stdlib="
    " -ffreestanding -fhosted -fno-operator-names -faligned-new= -fpack-struct= -fopenmp="
    " -fbracket-depth= -fconstexpr-depth= -fconstexpr-steps= -ftemplate-depth="
    " -fgnuc-version= -fms-compatibility-version= -fmsc-version= -flax-vector-conversions="
    " -fobjc-runtime= -fgnu-runtime -fconstant-string-class= -fcuda-allow-variadic-functions"
    " -fvisibility= -fcf-protection -fcf-protection= -fstack-protector-all -fstack-protector-strong"
    " -m16 -m32 -m64 -mx32 -march= -mcpu= -mabi= -mfpu= -mfloat-abi= -mcmodel= -mmcu="
    " -marm -mbig-endian -mlittle-endian -EB -EL -mhard-float -mgeneral-regs-only -mcmse"
    " -msingle-float -mdouble-float -mbranch-protection= -msve-vector-bits= -municode"
    " -mlong-double-64 -mlong-double-80 -mlong-double-128 -malign-double"
    " -mips32 -mips32r2 -mips32r6 -mips64 -mips64r2 -mips64r6"
    " -mmacosx-version-min= -mmacos-version-min= -mios-version-min= -miphoneos-version-min= ";

/* -fNAME and -fno-NAME */
static const char features[] =
    " PIC pic PIE pie access-control aligned-allocation aligned-new asm blocks builtin char8_t"
    " coroutines cxx-exceptions declspec digraphs dollars-in-identifiers exceptions"
    " experimental-library fast-math finite-math-only fixed-point gnu-keywords gnu89-inline inline"
    " lax-vector-conversions math-errno ms-compatibility ms-extensions openmp pack-struct rtti"
    " short-enums short-wchar signed-char sized-deallocation stack-protector threadsafe-statics"
    " trigraphs unsigned-char objc-arc objc-exceptions objc-weak gpu-rdc ";

/* -mNAME and -mno-NAME */
static const char machine_features[] =
    " soft-float ms-bitfields"
    /* x86 */
    " 80387 mmx sse sse2 sse3 ssse3 sse4 sse4.1 sse4.2 sse4a avx avx2 avxifma avxneconvert avxvnni"
    " avxvnniint8 avxvnniint16 avx512f avx512bf16 avx512bitalg avx512bw avx512cd avx512dq"
    " avx512fp16 avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vp2intersect"
    " avx512vpopcntdq amx-bf16 amx-complex amx-fp16 amx-int8 amx-tile adx aes bmi bmi2 cldemote"
    " clflushopt clwb clzero crc32 cx16 enqcmd f16c fma fma4 fsgsbase fxsr gfni invpcid lwp lzcnt"
    " movbe movdir64b movdiri mwaitx pclmul pku popcnt prfchw ptwrite rdpid rdrnd rdseed rtm sahf"
    " serialize sgx sha sha512 shstk sm3 sm4 tbm vaes vpclmulqdq waitpkg xop xsave xsavec xsaveopt"
    " xsaves"
    /* Arm and RISC-V */
    " thumb unaligned-access strict-align"
    /* POWER and z/Architecture */
    " altivec vsx crypto htm power8-vector power9-vector power10-vector float128 vx zvector"
    /* MIPS and LoongArch */
    " msa dsp dspr2 micromips lsx lasx"
    /* WebAssembly */
    " simd128 relaxed-simd atomics bulk-memory ";

/* -fNAME and -fno-NAME, for the build's own compiler alone */
static const char compiler_features[] =
    " abi-version= associative-math asynchronous-unwind-tables concepts concepts-ts "
    "cx-limited-range"
    " dwarf2-cfi-asm excess-precision= exec-charset= fp-contract= implicit-constexpr"
    " leading-underscore new-inheriting-ctors new-ttp-matching non-call-exceptions openacc"
    " reciprocal-math rounding-math signaling-nans signed-zeros single-precision-constant"
    " stack-protector-explicit trapping-math unsafe-math-optimizations weak wide-exec-charset= ";

/* -fsanitize=NAME and -fno-sanitize=NAME: those that __has_feature can see */
static const char sanitizers[] = " address kernel-address hwaddress kernel-hwaddress thread memory"
                                 " kernel-memory leak undefined dataflow safe-stack all ";

static const struct {
    const char *prefix, *names;
} families[] = {
    {"-fsanitize=", sanitizers}, {"-fno-sanitize=", sanitizers},
    {"-fno-", features},         {"-f", features},
    {"-mno-", machine_features}, {"-m", machine_features},
    {"", plain_switches},
};

const char *allowlist_synonym(const char *word)
{
    bool embeds_structs =
        string_equal(word, "-fms-anonymous-structs") || string_equal(word, "-fplan9-extensions");
    return embeds_structs ? "-fms-extensions" : word;
}

const CompilerOption *allowlist_option(const char *word, const char **value)
{
    for (const CompilerOption *option = options; option < options + COUNT_OF(options); option++) {
        const char *name = option->name;
        const char *rest = word;
        while (*name && *name == *rest) {
            name++;
            rest++;
        }
        if (!*name || (!*rest && string_equal(name, "="))) {
            *value = *rest || (!*name && name[-1] == '=') ? rest : NULL;
            return option;
        }
    }
    return NULL;
}

static bool is_listed(const char *names, const char *word)
{
    const char *equals = strchr(word, '=');
    size_t length = equals ? (size_t)(equals + 1 - word) : strlen(word);
    if (!length || memchr(word, ' ', length))
        return false;
    const char *end = names + strlen(names);
    for (const char *at = names; (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool allowlist_has_switch(const char *word)
{
    /* -mcpu=help makes the compiler print a list instead of parsing. */
    if (slice_ends_with(slice_of(word), "=help"))
        return false;
    if (string_starts_with(word, "-fno-builtin-"))
        return true;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (string_starts_with(word, families[i].prefix) &&
            is_listed(families[i].names, word + strlen(families[i].prefix)))
            return true;
    return false;
}

/* Each of gcc's processors has -m flags of its own, too many to list. They choose among
 * instructions and conventions, and a value that could be a path is refused. */
bool allowlist_has_compiler_switch(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,.";
    if (word[strspn(word, plain)] || strstr(word, "help"))
        return false;
    if (string_starts_with(word, "-m"))
        return !string_starts_with(word, "-module") && !string_starts_with(word, "-main") &&
               !string_starts_with(word, "-mllvm") && !string_starts_with(word, "-mmlir");
    return string_starts_with(word, "-f") &&
           is_listed(compiler_features,
                     word + strlen(string_starts_with(word, "-fno-") ? "-fno-" : "-f"));
}
