/* The branches of the case statement that gives zsh's completion its specifications, in the
 * notation of _describe and _arguments. */
#include "faces/cli/manual/manual.h"

/* For a place between single quotes, where the characters of `special` need a backslash. */
static void add_text(Buffer *out, Slice text, const char *special)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\'')
            buffer_add_string(out, "'\\''");
        else
            buffer_format(out, "%s%c", strchr(special, text.data[i]) ? "\\" : "", text.data[i]);
    }
}

static void add_offer(Buffer *out, Offer offer)
{
    static const char *const actions[] = {
        [OFFER_FILES] = "_files",
        [OFFER_FOLDERS] = "_files -/",
        [OFFER_PROGRAMS] = "_command_names -e",
    };
    buffer_add_byte(out, ':');
    add_text(out, offer.name, ":\\");
    if (offer.kind == OFFER_WORDS)
        buffer_format(out, ":(%s)", offer.words);
    else if (offer.kind == OFFER_NOTHING) /* A bare message would keep options from completing. */
        buffer_format(out, ":_guard \"^-*\" %.*s", SLICE_ARGUMENTS(offer.name));
    else
        buffer_format(out, ":%s", actions[offer.kind]);
}

static void add_option(Buffer *out, OptionId id, bool by_letter)
{
    const Option *option = &options[id];
    bool repeats = option->value && offer_for_option(id).repeats;
    buffer_format(out, "        '%s", repeats ? "*" : "");
    if (by_letter)
        buffer_format(out, "-%c%s[", option->letter, option->value ? "+" : "");
    else
        buffer_format(out, "--%s%s[", option->name, option->value ? "=" : "");
    add_text(out, slice_of(option->help), "[]\\");
    buffer_add_byte(out, ']');
    if (option->value)
        add_offer(out, offer_for_option(id));
    buffer_add_string(out, "'\n");
}

static void add_branch(Arena *arena, Buffer *out, const char *name, OptionSet shown,
                       const char *operands)
{
    buffer_format(out, "    %s) specs=(\n", name);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (!(shown & OPTION_BIT(id)))
            continue;
        add_option(out, id, false);
        if (options[id].letter)
            add_option(out, id, true);
    }
    Offer offer;
    while (offer_for_next_operand(arena, &operands, &offer)) {
        buffer_format(out, "        '%s", offer.repeats ? "*" : "");
        add_offer(out, offer);
        buffer_add_string(out, "'\n");
    }
    buffer_add_string(out, "    ) ;;\n");
}

void manual_zsh(Arena *arena, Buffer *out)
{
    buffer_add_string(out, "    :commands) specs=(\n        'help:how to use a command'\n");
    for (size_t i = 0; i < command_count; i++) {
        buffer_format(out, "        '%s:", commands[i].name);
        add_text(out, slice_of(commands[i].summary), "\\");
        buffer_add_string(out, "'\n");
    }
    buffer_add_string(out, "    ) ;;\n");

    add_branch(arena, out, ":general", GENERAL_OPTIONS, "");
    for (size_t i = 0; i < command_count; i++)
        add_branch(arena, out, commands[i].name, commands[i].options, commands[i].operands);
}
