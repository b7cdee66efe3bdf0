/* The opening includes each imported unit under that unit's own -D flags, and afterwards takes its
 * macros back:
 *
 *     #pragma push_macro("SHARED")
 *     #undef SHARED
 *     #define SHARED 1
 *     #include "/src/geometry.cppm"
 *     #undef PI
 *     #pragma pop_macro("SHARED")
 *
 * A header is read only once for all the units, so its macros stay if a later unit includes it. */
#include "index/front/clang/modules/modules.h"

#include "base/hash.h"

/* Adds each of `flags` that `others` lack, unless its name is in `names` already. */
static void list_differences(const Strings *flags, const Strings *others, Map *names, Strings *out)
{
    vector_each (flag, flags)
        if (!slice_is_one_of(slice_of(*flag), others->items, others->count) &&
            map_add(names, hash_slice(macro_of_flag(*flag))))
            vector_push(out, *flag);
}

static void write_flag(Buffer *text, const char *flag)
{
    const char *operand = flag + strlen("-D");
    size_t equals = strcspn(operand, "=\r\n");
    const char *value = operand[equals] == '=' ? operand + equals + 1 : "1";
    buffer_format(text, "#undef %.*s\n", SLICE_ARGUMENTS(macro_of_flag(flag)));
    if (string_starts_with(flag, "-D"))
        buffer_format(text, "#define %.*s %.*s\n\n", (int)equals, operand,
                      (int)strcspn(value, "\r\n"), value);
}

static void write_include(Buffer *text, const char *directive, const char *path)
{
    buffer_format(text, strchr(path, '"') ? "#%s <%s>\n" : "#%s \"%s\"\n", directive, path);
}

/* By a macro's name: the last unit that gets it from a file which an earlier unit has read. */
static Map find_last_needs(const Modules *modules)
{
    Map needs = {0};
    Map first_readers = {0};
    for (uint32_t i = 0; i < modules->units.count; i++) {
        vector_each (file, &modules->units.items[i].files)
            map_intern(&first_readers, *file, i);
        vector_each (macro, &modules->units.items[i].macros)
            if (map_get(&first_readers, macro->file) < i)
                map_put(&needs, macro->name, i);
    }
    map_release(&first_readers);
    return needs;
}

/* A scan may miss a system header that the compiler reads. Such headers depend on each other's
 * reserved names, which do a program no harm, so those stay. */
static void hide_macros(Modules *modules, uint32_t index, const Map *last_needs)
{
    const Trace *trace = &modules->trace;
    vector_each (macro, &modules->units.items[index].macros) {
        const char *name = trace_name_text(trace, macro->name);
        uint32_t needed_until = map_get(last_needs, macro->name);
        if ((needed_until == NONE || needed_until <= index) &&
            (*name != '_' || trace->files.items[macro->file].in_tree))
            buffer_format(&modules->opening, "#undef %s\n", name);
    }
}

static void write_unit(Modules *modules, uint32_t index, const Map *last_needs)
{
    Buffer *text = &modules->opening;
    const ModuleSource *source = &modules->units.items[index].source;
    const Strings *own_flags = &modules->job.macros;
    Map names = {0};
    Strings differing = {0};
    list_differences(&source->macros, own_flags, &names, &differing);
    list_differences(own_flags, &source->macros, &names, &differing);
    vector_each (flag, &differing)
        buffer_format(text, "#pragma push_macro(\"%.*s\")\n#undef %.*s\n",
                      SLICE_ARGUMENTS(macro_of_flag(*flag)), SLICE_ARGUMENTS(macro_of_flag(*flag)));
    vector_each (flag, &source->macros)
        if (map_has(&names, hash_slice(macro_of_flag(*flag))))
            write_flag(text, *flag);
    vector_each (header, &source->forced)
        write_include(text, "import", *header);
    write_include(text, "include", source->file);
    hide_macros(modules, index, last_needs);
    vector_each (flag, &differing)
        buffer_format(text, "#pragma pop_macro(\"%.*s\")\n", SLICE_ARGUMENTS(macro_of_flag(*flag)));
    vector_release(&differing);
    map_release(&names);
}

void modules_write_opening(Modules *modules)
{
    Map last_needs = find_last_needs(modules);
    for (uint32_t i = 0; i + 1 < modules->units.count; i++)
        write_unit(modules, i, &last_needs);
    map_release(&last_needs);
}

/* <execution> is left out, as it includes another library if that is installed. */
void modules_write_standard(Buffer *text)
{
    static const char headers[] =
        "algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv "
        "chrono cinttypes climits clocale cmath codecvt compare complex concepts "
        "condition_variable coroutine csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib "
        "cstring ctime cuchar cwchar cwctype deque exception expected filesystem flat_map flat_set "
        "format forward_list fstream functional future generator initializer_list inplace_vector "
        "iomanip ios iosfwd iostream istream iterator latch limits list locale map mdspan memory "
        "memory_resource mutex new numbers numeric optional ostream print queue random ranges "
        "ratio regex scoped_allocator semaphore set shared_mutex source_location span spanstream "
        "sstream stack stacktrace stdexcept stdfloat stop_token streambuf string string_view "
        "syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map "
        "unordered_set utility valarray variant vector version";
    Lexer lexer = lexer_start(slice_of(headers), 0);
    for (Slice name; (name = lexer_take(&lexer)).length;)
        buffer_format(text, "#if __has_include(<%.*s>)\n#include <%.*s>\n#endif\n",
                      SLICE_ARGUMENTS(name), SLICE_ARGUMENTS(name));
}
