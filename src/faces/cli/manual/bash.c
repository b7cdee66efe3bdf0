/* The branches of the case statement that bash's completion looks things up in. */
#include "faces/cli/manual/manual.h"

static void add_offer(Buffer *out, Offer offer)
{
    static const char *const kinds[] = {
        [OFFER_NOTHING] = ":nothing",
        [OFFER_FILES] = ":files",
        [OFFER_FOLDERS] = ":folders",
        [OFFER_PROGRAMS] = ":programs",
    };
    buffer_format(out, ") offer='%s' ;;\n",
                  offer.kind == OFFER_WORDS ? offer.words : kinds[offer.kind]);
}

static void add_options(Buffer *out, const char *command, OptionSet shown)
{
    buffer_format(out, "    'options %s') offer='", command);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (shown & OPTION_BIT(id))
            buffer_format(out, " --%s", options[id].name);
    buffer_add_string(out, "' ;;\n");
}

static void add_operands(Arena *arena, Buffer *out, const Command *command)
{
    const char *operands = command->operands;
    Offer offer;
    for (unsigned nth = 1; offer_for_next_operand(arena, &operands, &offer); nth++) {
        if (offer.repeats)
            buffer_format(out, "    'operand %s '*", command->name);
        else
            buffer_format(out, "    'operand %s %u'", command->name, nth);
        add_offer(out, offer);
    }
}

void manual_bash(Arena *arena, Buffer *out)
{
    buffer_add_string(out, "    commands | 'operand help 1') offer='help");
    for (size_t i = 0; i < command_count; i++)
        buffer_format(out, " %s", commands[i].name);
    buffer_add_string(out, "' ;;\n");

    add_options(out, "", GENERAL_OPTIONS);
    for (size_t i = 0; i < command_count; i++) {
        add_options(out, commands[i].name, commands[i].options);
        add_operands(arena, out, &commands[i]);
    }

    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (!options[id].value)
            continue;
        buffer_format(out, "    'value --%s'", options[id].name);
        if (options[id].letter)
            buffer_format(out, " | 'value -%c'", options[id].letter);
        add_offer(out, offer_for_option(id));
    }
}
