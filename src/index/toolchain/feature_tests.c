/* No compiler lists what it supports, so gcc is asked about each name that code is known to test.
 * A name that is not here counts as unsupported. That is on purpose for the type traits that only
 * gcc has, such as __is_invocable: the C++ library then does without them. A function that is here
 * but that libclang lacks needs a stand-in in the worker's pose.c. */
#include "index/toolchain/feature_tests.h"

#include "index/job/toolchain.h"

/* Each list is one string, with a space after every name. */

/* After "__builtin_". */
static const char builtins[] =
    "FILE FUNCTION LINE abort abs add_overflow add_overflow_p addc addcl addcll addressof alloca "
    "alloca_with_align assoc_barrier assume_aligned bcmp bit_cast bswap16 bswap32 bswap64 "
    "bswap128 bzero calloc choose_expr classify_type clear_padding clrsb clrsbl clrsbll clz clzg "
    "clzl clzll complex constant_p convertvector counted_by_ref cpu_init cpu_is cpu_supports ctz "
    "ctzg ctzl ctzll dwarf_cfa dynamic_object_size exit expect expect_with_probability "
    "extract_return_addr ffs ffsl ffsll fpclassify fprintf frame_address free has_attribute "
    "is_constant_evaluated is_corresponding_member is_pointer_interconvertible_with_class "
    "is_virtual_base_of isfinite isgreater isgreaterequal isinf isinf_sign isless islessequal "
    "islessgreater isnan isnormal issignaling isunordered labs launder llabs longjmp malloc "
    "memchr memcmp memcpy memmove mempcpy memset mul_overflow mul_overflow_p object_size offsetof "
    "operator_delete operator_new parity parityl parityll popcount popcountg popcountl popcountll "
    "prefetch printf puts realloc return_address sadd_overflow saddl_overflow saddll_overflow "
    "setjmp shuffle shufflevector smul_overflow smull_overflow smulll_overflow snprintf "
    "source_location speculation_safe_value sprintf ssub_overflow ssubl_overflow ssubll_overflow "
    "stack_address stdc_bit_ceil stdc_bit_width stpcpy strcasecmp strcat strchr strcmp strcpy "
    "strcspn strdup strlen strncat strncmp strncpy strnlen strrchr strspn strstr sub_overflow "
    "sub_overflow_p subc subcl subcll thread_pointer trap types_compatible_p uadd_overflow "
    "uaddl_overflow uaddll_overflow umul_overflow umull_overflow umulll_overflow unreachable "
    "unwind_init usub_overflow usubl_overflow usubll_overflow va_arg_pack va_arg_pack_len va_copy "
    "va_end va_start vsnprintf __clear_cache __memcpy_chk __memmove_chk __memset_chk "
    "__snprintf_chk __sprintf_chk __strcpy_chk __strncpy_chk isalnum isalpha isdigit islower "
    "isspace isupper isxdigit tolower toupper nansf128 ia32_addcarryx_u64 ia32_pause ia32_rdtsc "
    "ia32_crc32si arm_get_fpscr aarch64_get_fpcr riscv_pause ppc_get_timebase ";
/* The same, and also with "f" and "l" at the end. */
static const char mathematics[] =
    "ceil copysign cos exp exp2 fabs floor fma fmax fmin fmod frexp huge_val inf ldexp log log2 "
    "lrint lround nan nans nextafter pow powi rint round signbit sin sqrt trunc ";
static const char other_builtins[] =
    "__atomic_add_fetch __atomic_always_lock_free __atomic_compare_exchange "
    "__atomic_compare_exchange_n __atomic_exchange __atomic_exchange_n __atomic_fetch_add "
    "__atomic_fetch_and __atomic_fetch_or __atomic_fetch_sub __atomic_is_lock_free __atomic_load "
    "__atomic_load_n __atomic_signal_fence __atomic_store __atomic_store_n __atomic_sub_fetch "
    "__atomic_test_and_set __atomic_thread_fence __sync_add_and_fetch "
    "__sync_bool_compare_and_swap __sync_fetch_and_add __sync_fetch_and_sub __sync_lock_release "
    "__sync_lock_test_and_set __sync_sub_and_fetch __sync_synchronize __sync_val_compare_and_swap "
    "__add_lvalue_reference __add_pointer __add_rvalue_reference __array_rank __decay "
    "__has_trivial_assign __has_trivial_copy __has_trivial_destructor "
    "__has_unique_object_representations __has_virtual_destructor __is_abstract __is_aggregate "
    "__is_array __is_assignable __is_base_of __is_bounded_array __is_class __is_const "
    "__is_constructible __is_convertible __is_empty __is_enum __is_final __is_function "
    "__is_layout_compatible __is_literal_type __is_member_function_pointer "
    "__is_member_object_pointer __is_member_pointer __is_nothrow_assignable "
    "__is_nothrow_constructible __is_nothrow_convertible __is_object __is_pod __is_pointer "
    "__is_pointer_interconvertible_base_of __is_polymorphic __is_reference __is_same __is_same_as "
    "__is_scoped_enum __is_standard_layout __is_trivial __is_trivially_assignable "
    "__is_trivially_constructible __is_trivially_copyable __is_unbounded_array __is_union "
    "__is_volatile __reference_constructs_from_temporary __reference_converts_from_temporary "
    "__remove_all_extents __remove_cv __remove_cvref __remove_extent __remove_pointer "
    "__remove_reference __type_pack_element __underlying_type ";

static const char attributes[] =
    "abi_tag access alias aligned alloc_align alloc_size always_inline artificial assume_aligned "
    "btf_decl_tag btf_type_tag cdecl cf_check cleanup cold common const constructor copy "
    "counted_by designated_init destructor dllexport dllimport error externally_visible fastcall "
    "fd_arg flag_enum flatten force_align_arg_pointer format format_arg function_return "
    "gcc_struct gnu_inline hot ifunc indirect_branch indirect_return init_priority interrupt leaf "
    "long_call malloc may_alias mode ms_abi ms_struct musttail naked no_address_safety_analysis "
    "no_caller_saved_registers no_icf no_instrument_function no_profile_instrument_function "
    "no_reorder no_sanitize no_sanitize_address no_sanitize_coverage no_sanitize_thread "
    "no_sanitize_undefined no_split_stack no_stack_protector nocf_check noclone nocommon noinit "
    "noinline noipa nonnull nonstring noplt nothrow null_terminated_string_arg optimize packed "
    "patchable_function_entry pcs persistent pure regparm retain returns_nonnull returns_twice "
    "scalar_storage_order section sentinel simd stack_protect stdcall strict_flex_array symver "
    "sysv_abi target target_clones tls_model transparent_union unavailable uninitialized unused "
    "used vector_size visibility warn_if_not_aligned warn_unused warn_unused_result warning weak "
    "weakref zero_call_used_regs ";
/* The answer for these is the date of the standard's wording. */
static const char standard_attributes[] =
    "assume carries_dependency deprecated fallthrough likely maybe_unused no_unique_address "
    "nodiscard noreturn reproducible unlikely unsequenced ";
static const char dates[] =
    "1 200809 201309 201603 201803 201806 201904 201907 201910 202003 202106 202202 202207 202311 ";

static const char features[] =
    "address_sanitizer hwaddress_sanitizer leak_sanitizer thread_sanitizer "
    "undefined_behavior_sanitizer attribute_deprecated_with_message "
    "attribute_unavailable_with_message enumerator_attributes gnu_asm_goto_with_outputs "
    "gnu_asm_goto_with_outputs_full tls c_alignas c_alignof c_atomic c_generic_selections "
    "c_static_assert c_thread_local cxx_access_control_sfinae cxx_aggregate_nsdmi "
    "cxx_alias_templates cxx_alignas cxx_alignof cxx_attributes cxx_auto_type cxx_binary_literals "
    "cxx_constexpr cxx_constexpr_string_builtins cxx_decltype cxx_decltype_auto "
    "cxx_decltype_incomplete_return_types cxx_default_function_template_args "
    "cxx_defaulted_functions cxx_delegating_constructors cxx_deleted_functions cxx_exceptions "
    "cxx_explicit_conversions cxx_generalized_initializers cxx_generic_lambdas cxx_implicit_moves "
    "cxx_inheriting_constructors cxx_init_captures cxx_inline_namespaces cxx_lambdas "
    "cxx_local_type_template_args cxx_noexcept cxx_nonstatic_member_init cxx_nullptr "
    "cxx_override_control cxx_range_for cxx_raw_string_literals cxx_reference_qualified_functions "
    "cxx_relaxed_constexpr cxx_return_type_deduction cxx_rtti cxx_rvalue_references "
    "cxx_static_assert cxx_strong_enums cxx_thread_local cxx_trailing_return cxx_unicode_literals "
    "cxx_unrestricted_unions cxx_user_literals cxx_variable_templates cxx_variadic_templates ";

/* One kind of test, such as __has_builtin, and how the macros with its answers begin. */
typedef struct {
    const char *test, *answer;
} Test;

/* Gives the list's first name, and takes it off. It is empty after the last. */
static Slice next_name(const char **list)
{
    Slice name = {*list, strcspn(*list, " ")};
    *list += name.length + (name.length > 0);
    return name;
}

/* `-dM` shows a macro's body unexpanded, so an answer is found by trying each of the `values`. */
static void add_tests(Buffer *source, Test test, const char *names, const char *before,
                      const char *after, const char *values)
{
    buffer_format(source, "#ifdef %s\n", test.test);
    for (Slice name; (name = next_name(&names)).length;) {
        const char *rest = values;
        for (Slice value; (value = next_name(&rest)).length;)
            buffer_format(source, "#if %s(%s%.*s%s) == %.*s\n#define %s%s%.*s%s ,%.*s,\n#endif\n",
                          test.test, before, SLICE_ARGUMENTS(name), after, SLICE_ARGUMENTS(value),
                          test.answer, before, SLICE_ARGUMENTS(name), after,
                          SLICE_ARGUMENTS(value));
    }
    buffer_add_string(source, "#endif\n");
}

static void add_gcc_tests(Buffer *source)
{
    const Test builtin = {"__has_builtin", ANSWER_OF_BUILTIN};
    add_tests(source, builtin, builtins, "__builtin_", "", "1 ");
    add_tests(source, builtin, mathematics, "__builtin_", "", "1 ");
    add_tests(source, builtin, mathematics, "__builtin_", "f", "1 ");
    add_tests(source, builtin, mathematics, "__builtin_", "l", "1 ");
    add_tests(source, builtin, other_builtins, "", "", "1 ");
    const Test attribute = {"__has_attribute", ANSWER_OF_ATTRIBUTE};
    const Test c_attribute = {"__has_c_attribute", ANSWER_OF_C_ATTRIBUTE};
    static const char *const underscores[] = {"", "__"};
    for (size_t i = 0; i < COUNT_OF(underscores); i++) {
        add_tests(source, attribute, attributes, underscores[i], underscores[i], "1 ");
        add_tests(source, attribute, standard_attributes, underscores[i], underscores[i], dates);
        add_tests(source, c_attribute, standard_attributes, underscores[i], underscores[i], dates);
    }
    add_tests(source, (Test){"__has_feature", ANSWER_OF_FEATURE}, features, "", "", "1 ");
    add_tests(source, (Test){"__has_extension", ANSWER_OF_EXTENSION}, features, "", "", "1 ");
}

void feature_tests_write(Buffer *source)
{
    for (const char *const *test = toolchain_tests; *test; test++)
        buffer_format(source, "#ifdef %s\n#define " ANSWER_OF_DEFINED "%s\n#endif\n", *test, *test);
    /* Another clang supports much the same as libclang, which answers for it. */
    buffer_add_string(source, "#ifndef __clang__\n");
    add_gcc_tests(source);
    buffer_add_string(source, "#endif\n");
}
