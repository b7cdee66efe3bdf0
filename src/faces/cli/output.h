/* Text on its way to standard output or standard error. */
#ifndef REFSCOPE_FACES_CLI_OUTPUT_H
#define REFSCOPE_FACES_CLI_OUTPUT_H

#include "base/buffer.h"
#include "base/error.h"
#include "text/terminal.h"

typedef enum { STYLE_PATH, STYLE_NUMBER, STYLE_MATCH, STYLE_NOTE, STYLE_PLAIN } Style;

typedef struct {
    Buffer text; /* not yet written; text from a file or a user goes through add_printable */
    int descriptor;
    int failure; /* errno of the first write that failed, after which all text is dropped */
    bool colour;
} Output;

Output output_open(int descriptor);
/* Writes the rest and releases the output. A reader that has gone away is no error. */
bool output_close(Output *output, Error *error);

void output_flush(Output *output);
/* Adds a newline, and writes if much is waiting. */
void output_end_line(Output *output);
/* Sets the look of what follows, if the output has colour. */
void output_style(Output *output, Style style);

/* Prints "refscope: " and a line on standard error. */
__attribute__((format(printf, 1, 2))) void print_note(const char *format, ...);

#endif
