#include "base/buffer.h"
#include "index/compdb/flags_file.h"
#include "support/test.h"

static const struct {
    const char *text, *arguments; /* each ends with a bar */
} examples[] = {
    /* One argument on each line. */
    {"-DT=unsigned int\n-Imy dir\n-I\nmy dir\n", "-DT=unsigned int|-Imy dir|-I|my dir|"},
    {"-DS=\"a -Wall # b\"\n-DC=' '\n-DD='\"'", "-DS=\"a -Wall # b\"|-DC=' '|-DD='\"'|"},
    {"-DA=a - b\n-DB=a -1\n-DC=a -b\n-DD=(a -f)", "-DA=a - b|-DB=a -1|-DC=a -b|-DD=(a -f)|"},
    {"-DS(x)=f #x\n-DJ(a, b)=a ## b", "-DS(x)=f #x|-DJ(a, b)=a ## b|"},
    {"-Iold -new\n-Ibob's dir\n@my flags", "-Iold -new|-Ibob's dir|@my flags|"},
    {"-Xclang\n-include\n-Xclang\na b.h", "-Xclang|-include|-Xclang|a b.h|"},
    {"-I\n//usr/x", "-I|//usr/x|"},
    /* As on a command line. */
    {"-Wall -DA\t-DB=1 -pedantic -std=c11 -v", "-Wall|-DA|-DB=1|-pedantic|-std=c11|-v|"},
    {"-I inc -isystem my dir -D A=1 -x c++", "-I|inc|-isystem|my dir|-D|A=1|-x|c++|"},
    {"-I\"a b\" -I 'c d' -Ie\\ f \"-Ig h\"", "-Ia b|-I|c d|-Ie f|-Ig h|"},
    {"'-DA=a b' -DB='a b' -DC='\"c\"' -DD=\\\"d\\\"", "-DA=a b|-DB=a b|-DC=\"c\"|-DD=\"d\"|"},
    {"-DA \\\n  -I inc \\\n  -DB", "-DA|-I|inc|-DB|"},
    {"# -DA\n// -DB\n-DC # -DD\n-Iinc // why\n-I\n# where\nx", "-DC|-Iinc|-I|x|"},
    {"\xEF\xBB\xBF-DA \t\r\n\r\n  -DB -DC \r\n", "-DA|-DB|-DC|"},
};

static void lines_are_split_as_people_mean_them(void **state)
{
    Scratch *scratch = *state;
    scratch_write(scratch, "old -new/a.h", "");
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        Strings arguments = {0};
        Buffer joined = {0};
        flags_file_split(&scratch->arena, slice_of(examples[i].text), scratch->folder, &arguments);
        vector_each (argument, &arguments)
            buffer_format(&joined, "%s|", *argument);
        assert_string_equal(buffer_string(&joined), examples[i].arguments);
        buffer_release(&joined);
        vector_release(&arguments);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(lines_are_split_as_people_mean_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
