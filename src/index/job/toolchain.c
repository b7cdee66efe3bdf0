#include "index/job/toolchain.h"

const char *const toolchain_tests[] = {
    "__has_feature",
    "__has_extension",
    "__has_builtin",
    "__has_attribute",
    "__has_c_attribute",
    "__has_constexpr_builtin",
    "__has_include",
    "__has_include_next",
    "__has_declspec_attribute",
    "__has_embed",
    "__has_warning",
    "__is_identifier",
    "__is_target_arch",
    "__is_target_vendor",
    "__is_target_environment",
    "__is_target_os",
    "__building_module",
    "__COUNTER__",
    "__has_cpp_attribute",
    NULL,
};

void toolchain_release(Toolchain *toolchain)
{
    vector_release(&toolchain->macros);
    vector_release(&toolchain->folders);
}

void toolchain_encode(const Toolchain *toolchain, Buffer *out)
{
    wire_put_number(out, toolchain->has_all_macros);
    wire_put_string(out, toolchain->target ? toolchain->target : "");
    wire_put_strings(out, &toolchain->macros);
    wire_put_number(out, toolchain->has_folders);
    wire_put_strings(out, &toolchain->folders);
}

void toolchain_decode(Toolchain *toolchain, Reader *reader)
{
    toolchain->has_all_macros = wire_number(reader) != 0;
    toolchain->target = wire_string(reader);
    wire_strings(reader, &toolchain->macros);
    toolchain->has_folders = wire_number(reader) != 0;
    wire_strings(reader, &toolchain->folders);
}

const char *toolchain_macro(const Toolchain *toolchain, const char *name)
{
    size_t length = strlen(name);
    vector_each (macro, &toolchain->macros)
        if (string_starts_with(*macro, name) && (*macro)[length] == ' ')
            return *macro + length + 1;
    return NULL;
}

long toolchain_number(const Toolchain *toolchain, const char *name)
{
    const char *body = toolchain_macro(toolchain, name);
    return body ? strtol(body, NULL, 0) : 0;
}
