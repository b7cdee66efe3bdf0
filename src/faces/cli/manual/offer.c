/* What a word can be completed to follows from what help calls it. */
#include "faces/cli/manual/manual.h"

#include "faces/export/export.h"

static const char *const option_words[OPTION_COUNT] = {
    [OPTION_SHARE] = "auto always never",
    [OPTION_ROLE] = "read write call address",
    [OPTION_ORIGIN] = "written generated",
};

static OfferKind kind_of(Slice name)
{
    /* A TARGET may begin with a file. */
    static const char *const files[] = {"FILE", "OUTPUT", "PATH", "SHARD", "TARGET"};
    if (slice_is_one_of(name, files, COUNT_OF(files)))
        return OFFER_FILES;
    if (slice_is(name, "DIR"))
        return OFFER_FOLDERS;
    return slice_is(name, "PROGRAM") ? OFFER_PROGRAMS : OFFER_NOTHING;
}

Offer offer_for_option(OptionId id)
{
    Offer offer = {.name = slice_of(options[id].value), .words = option_words[id]};
    offer.kind = offer.words ? OFFER_WORDS : kind_of(offer.name);
    offer.repeats = strstr(options[id].help, "may be repeated") != NULL;
    return offer;
}

static const char *format_names(Arena *arena)
{
    Buffer names = {0};
    for (size_t i = 0; export_format_at(i); i++)
        buffer_format(&names, "%s%s", i ? " " : "", export_format_at(i)->name);
    const char *kept = arena_string(arena, buffer_string(&names));
    buffer_release(&names);
    return kept;
}

bool offer_for_next_operand(Arena *arena, const char **operands, Offer *offer)
{
    const char *start = *operands + strspn(*operands, " [");
    Slice name = {start, strcspn(start, " ].")};
    *operands = start + strcspn(start, " ");
    *offer = (Offer){.kind = kind_of(name),
                     .name = name,
                     .repeats = string_starts_with(start + name.length, "...")};
    if (slice_is(name, "FORMAT")) {
        offer->kind = OFFER_WORDS;
        offer->words = format_names(arena);
    }
    return name.length > 0;
}
