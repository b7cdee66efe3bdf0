/* What sort of cell it is, so that every face shortens the same ones. */
#ifndef REFSCOPE_QUESTIONS_CELL_H
#define REFSCOPE_QUESTIONS_CELL_H

#include "query/tables/table.h"

/* Whether no earlier name of the cell is spelled the same. */
bool cell_name_is_first(const TableCell *cell, size_t index);
/* Whether it only joins named flags with `|`, so that its names and its value say it all. */
bool cell_is_flag_set(const TableCell *cell);
/* Whether it is a number that reads best as it is written: in hexadecimal, or as a character. */
bool cell_is_literal(const TableCell *cell);
/* Whether names stand behind its value: written ones, or the fields that are packed into it. */
bool cell_has_meaning(const TableCell *cell);
/* Appends those, as in "Load|Store", or else its text. */
void cell_add_meaning(const TableCell *cell, Buffer *out);

#endif
