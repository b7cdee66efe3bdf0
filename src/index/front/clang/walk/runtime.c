/* The names that a program may define for the compiler, the linker or the C library to use. */
#include "index/front/clang/walk/needed.h"

/* In these lists, a name that ends in a star stands for all that begin like it. */
static bool is_listed(const char *name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (name[same] && name[same] == list[i][same])
            same++;
        if (name[same] == list[i][same] || list[i][same] == '*')
            return true;
    }
    return false;
}

bool is_entry_point(const char *name)
{
    static const char *const names[] = {
        "main",         "wmain",          "WinMain",           "wWinMain",
        "DllMain",      "_start",         "__start",           "_init",
        "_fini",        "mainCRTStartup", "WinMainCRTStartup", "_DllMainCRTStartup",
        "DriverEntry",  "efi_main",       "LLVMFuzzer*",       "JNI_OnLoad",
        "JNI_OnUnload", "Java_*",         "PyInit_*",          "luaopen_*",
    };
    return is_listed(name, names, COUNT_OF(names));
}

/* Arithmetic that the processor lacks, such as __udivdi3 or __floatsidf: the name ends in one of
 * GCC's machine modes, and maybe the number of operands. */
static bool is_arithmetic_helper(const char *name)
{
    static const char *const modes[] = {"qi", "hi", "si", "di", "ti", "hf", "bf", "sf",
                                        "df", "xf", "tf", "sc", "dc", "xc", "tc"};
    size_t length = strlen(name);
    if (length < strlen("__eqsf2") || !string_starts_with(name, "__") || strchr(name + 2, '_'))
        return false;
    if (strchr("234", name[length - 1]))
        length--;
    else if (!string_starts_with(name, "__fix") && !string_starts_with(name, "__float"))
        return false;
    return slice_is_one_of((Slice){name + length - 2, 2}, modes, COUNT_OF(modes));
}

/* clang-format off */
static const char *const runtime_names[] = {
    /* What the compiler turns copies, loops and other calls into. */
    "memcpy", "memmove", "memset", "memcmp", "memchr", "mempcpy", "bcmp", "bzero", "strlen",
    "strcpy", "stpcpy", "strchr", "puts", "putchar", "fputs", "fputc", "fwrite", "abort", "atexit",
    "sincos", "sincosf",
    /* Allocation, which replaces the C library's own. */
    "malloc", "calloc", "realloc", "reallocarray", "free", "aligned_alloc", "memalign",
    "posix_memalign", "valloc", "pvalloc", "malloc_usable_size",
    /* The system calls that a C library for firmware leaves to the program. */
    "_sbrk", "_sbrk_r", "_read", "_write", "_open", "_close", "_lseek", "_fstat", "_isatty",
    "_kill", "_getpid", "_exit", "_gettimeofday", "_times", "__assert_fail", "__assert_func",
    "__errno_location", "__malloc_lock", "__malloc_unlock",
    /* The language's support, and the linker's --wrap. */
    "__cxa_*", "__gxx_personality_*", "__gcc_personality_*", "_Unwind_*", "__dso_handle",
    "__dynamic_cast", "__aeabi_*", "__atomic_*", "__sync_*", "__tls_get_addr", "__emutls_*",
    "__chkstk", "_fltused", "_purecall", "__clear_cache", "__wrap_*",
    /* Hardening, sanitizers and profilers. */
    "__stack_chk_*", "__x86_indirect_thunk*", "__x86_return_thunk", "__cfi_*", "__asan_*",
    "__hwasan_*", "__lsan_*", "__msan_*", "__tsan_*", "__ubsan_*", "__dfsan_*", "__sanitizer_*",
    "__cyg_profile_func_*", "__gcov_*", "__llvm_profile_*", "llvm_gcda_*", "llvm_gcov_init",
    "mcount", "_mcount", "__gnu_mcount_nc", "__fentry__",
};
/* clang-format on */

bool is_called_by_runtime(const char *name)
{
    return is_listed(name, runtime_names, COUNT_OF(runtime_names)) || is_arithmetic_helper(name) ||
           (string_starts_with(name, "__") && slice_ends_with(slice_of(name), "_chk"));
}
