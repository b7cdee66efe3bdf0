/* The finders of module lines and of declared names. The input is C++. */
#include "support/fuzz.h"

#include "text/declared_names.h"
#include "text/module_lines.h"

/* The worker writes `#import` and a header's name into the room that its line takes. */
static void check_lines(Slice text)
{
    Arena arena = {0};
    ModuleLines lines = {0};
    module_lines_find(text, &lines);
    uint32_t end = 0;
    vector_each (line, &lines) {
        assert(end <= line->start && line->start <= line->keyword);
        assert(line->keyword + strlen("import") <= line->name && line->name <= line->name_end);
        assert(line->name_end < line->end && line->end <= text.length);
        assert(text.data[line->end - 1] == ';');
        assert(strlen(module_line_name(&arena, text, line)) <= line->name_end - line->name);
        end = line->end;
    }
    vector_release(&lines);
    arena_release(&arena);
}

static void check_names(Slice text)
{
    DeclaredNames names = {0};
    declared_names_find(text, &names);
    vector_each (name, &names) {
        assert(name->name.length && name->name.data >= text.data);
        assert(name->name.data + name->name.length <= text.data + text.length);
        assert(name->start <= text.length && name->end <= text.length);
    }
    vector_release(&names);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    check_lines(input);
    check_names(input);
}

const FuzzTarget fuzz_target = {.run = run};
