#include "questions/cell.h"

bool cell_name_is_first(const TableCell *cell, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (string_equal(cell->names[i].symbol->name, cell->names[index].symbol->name))
            return false;
    return true;
}

/* Whether some name is spelled between two bytes of the cell's text. */
static bool has_name_within(const TableCell *cell, size_t start, size_t end)
{
    for (const CellName *name = cell->names; name < cell->names + cell->name_count; name++)
        if (name->length > 0 && name->start >= start && name->start < end)
            return true;
    return false;
}

bool cell_is_flag_set(const TableCell *cell)
{
    const char *text = cell->text;
    if (!cell->value || !cell->name_count || !strchr(text, '|') || strpbrk(text, "+-*/%&~^?>!,="))
        return false;
    /* Neither the BIT of `BIT(A) | BIT(B)` nor an overloaded `|` is a flag. */
    for (const CellName *name = cell->names; name < cell->names + cell->name_count; name++)
        if (name->length && (text[name->start] == '|' || text[name->start + name->length] == '('))
            return false;
    for (size_t start = 0; text[start];) {
        size_t end = start + strcspn(text + start, "|");
        if (!has_name_within(cell, start, end) && strspn(text + start, "0 ") < end - start)
            return false;
        start = end + (text[end] != '\0');
    }
    return true;
}

bool cell_is_literal(const TableCell *cell)
{
    const char *text = cell->text;
    if (*text == '\'')
        return strrchr(text, '\'')[1] == '\0';
    if (!cell->value || !string_starts_with(text, "0x"))
        return false;
    char *suffix = NULL;
    unsigned long long written = strtoull(text, &suffix, 16);
    return !suffix[strspn(suffix, "uUlL")] && *cell->value != '-' &&
           written == strtoull(cell->value, NULL, 10);
}

bool cell_has_meaning(const TableCell *cell)
{
    return cell->value && (cell->name_count || cell->parts.count);
}

void cell_add_meaning(const TableCell *cell, Buffer *out)
{
    if (cell->parts.count) {
        bit_ranges_add_parts(cell->parts, "|", out);
    } else if (cell_is_flag_set(cell)) {
        for (size_t i = 0; i < cell->name_count; i++)
            if (cell_name_is_first(cell, i))
                buffer_format(out, "%s%s", i ? "|" : "", cell->names[i].symbol->name);
    } else {
        buffer_add_string(out, cell->text);
    }
}
