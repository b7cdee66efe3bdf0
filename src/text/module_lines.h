/* Finds the lines of C++20 that declare and import modules. They go by their shape alone, so those
 * in inactive code are found too. It accepts any bytes. */
#ifndef REFSCOPE_TEXT_MODULE_LINES_H
#define REFSCOPE_TEXT_MODULE_LINES_H

#include "base/arena.h"
#include "base/memory.h"

#include <stdint.h>

typedef enum {
    MODULE_LINE_FRAGMENT,    /* module;  or  module :private; */
    MODULE_LINE_DECLARATION, /* module a.b;  or  module a.b:part; */
    MODULE_LINE_IMPORT,      /* import a.b;  or  import :part; */
    MODULE_LINE_HEADER,      /* import <a>;  or  import "a.h"; */
} ModuleLineKind;

typedef struct {
    ModuleLineKind kind;
    bool is_exported;
    uint32_t start, end;     /* from its first word to just after the semicolon */
    uint32_t keyword;        /* where `module` or `import` stands */
    uint32_t name, name_end; /* a header's has its quotes or brackets */
} ModuleLine;

typedef VECTOR(ModuleLine) ModuleLines;

/* Appends them in order. */
void module_lines_find(Slice text, ModuleLines *lines);
/* The module's name without blanks or comments: "a.b", "a.b:part" or ":part". */
const char *module_line_name(Arena *arena, Slice text, const ModuleLine *line);

#endif
