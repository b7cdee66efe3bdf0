/* The facts of one parse while they are gathered: a set for each file, by the file's number, and
 * one table of symbols for all of them. */
#ifndef REFSCOPE_FACTS_HARVEST_H
#define REFSCOPE_FACTS_HARVEST_H

#include "base/map.h"
#include "facts/model.h"

/* All zeroes is an empty harvest. */
typedef struct {
    Arena arena;
    VECTOR(Facts) files; /* their `symbols` stay empty until harvest_finish_file */
    VECTOR(Symbol) symbols;
    Map symbol_by_id;
} Harvest;

void harvest_release(Harvest *harvest);

/* The pointer lasts until a higher number is asked for. */
Facts *harvest_file(Harvest *harvest, uint32_t file);

/* Adds a symbol, whose strings must outlive the harvest, or adds to the flags of a known one. */
void harvest_symbol(Harvest *harvest, Symbol symbol);
/* NULL if it was never added. The pointer lasts until the next symbol is. */
const Symbol *harvest_find_symbol(const Harvest *harvest, SymbolId id);

/* Gives a file's facts their symbols, and normalizes them. */
Facts *harvest_finish_file(Harvest *harvest, uint32_t file);

#endif
