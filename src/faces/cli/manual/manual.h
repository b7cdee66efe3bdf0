/* The man page and the shells' completions, made at build time from the tables that the command
 * line itself runs on. Each is a file in templates/, into which one function here writes. */
#ifndef REFSCOPE_FACES_CLI_MANUAL_MANUAL_H
#define REFSCOPE_FACES_CLI_MANUAL_MANUAL_H

#include "faces/cli/command.h"

typedef enum { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_PROGRAMS, OFFER_WORDS } OfferKind;

/* What a shell may complete an operand or an option's value to. */
typedef struct {
    OfferKind kind;
    Slice name;        /* what help calls it, such as DIR */
    const char *words; /* for OFFER_WORDS, parted by spaces */
    bool repeats;
} Offer;

/* The option must take a value. */
Offer offer_for_option(OptionId id);
/* Takes the first operand off `operands`, which begins as a command's. False if none is left. */
bool offer_for_next_operand(Arena *arena, const char **operands, Offer *offer);

typedef void ManualFunction(Arena *arena, Buffer *out);
ManualFunction manual_man, manual_bash, manual_zsh;

#endif
