#include "index/toolchain/toolchains.h"

#include "base/hash.h"
#include "index/toolchain/ask.h"
#include "index/toolchain/infer.h"

Toolchains toolchains_start(Arena *arena, const Tree *tree, const Strings *globs, unsigned seconds,
                            Strings *notes)
{
    return (Toolchains){.trust = trust_start(arena, tree, globs),
                        .seconds = seconds ? MIN(seconds, ASK_SECONDS) : ASK_SECONDS,
                        .notes = notes};
}

void toolchains_release(Toolchains *toolchains)
{
    trust_release(&toolchains->trust);
    vector_each (known, &toolchains->known)
        toolchain_release(&known->toolchain);
    vector_release(&toolchains->known);
    map_release(&toolchains->known_by_question);
    map_release(&toolchains->noted);
    map_release(&toolchains->late);
}

/* A folder that is merely searched changes no answer, and libclang gets it anyway. Of the rest, a
 * value could lead a compiler to a file of options, as clang's --target=../../x leads to x.cfg. */
static bool is_for_compiler(const char *flag)
{
    static const char *const with_paths[] = {"--sysroot=", "-isysroot",
                                             "--gcc-toolchain=", "--gcc-install-dir=", SPECS_FLAG};
    for (size_t i = 0; i < COUNT_OF(with_paths); i++)
        if (string_starts_with(flag, with_paths[i]))
            return true;
    return !strpbrk(flag, "/\\ \t\n%") && !string_starts_with(flag, "-i");
}

static void add_flags(Strings *flags, Words words)
{
    for (size_t i = 0; i < words.count; i++)
        if (is_for_compiler(words.items[i]))
            vector_push(flags, words.items[i]);
}

static void note(Toolchains *toolchains, const Unit *unit, const char *sentence)
{
    if (!unit->is_guessed && map_add(&toolchains->noted, hash_string(sentence)))
        vector_push(toolchains->notes, sentence);
}

static bool ask(Toolchains *toolchains, const Unit *unit, CompilerInquiry *inquiry,
                Toolchain *toolchain, Error *why)
{
    switch (trust_judge(&toolchains->trust, unit->compiler, &inquiry->program)) {
    case VERDICT_MISSING:
        return error_set(why, "it is not installed here");
    case VERDICT_FOREIGN:
        return error_set(why, "no program of the checkout or a build folder is ever run");
    case VERDICT_UNKNOWN:
        return error_set(why, "it is not a compiler in PATH; --trust-compiler lets it be asked");
    case VERDICT_TRUSTED:
        break;
    }
    if (map_has(&toolchains->late, hash_string(inquiry->program)))
        return error_set(why, "it gave no answer in %u s", inquiry->seconds);
    bool done = ask_compiler(inquiry, toolchain, why);
    if (inquiry->was_late)
        map_add(&toolchains->late, hash_string(inquiry->program));
    return done;
}

static Toolchain learn(Toolchains *toolchains, const Unit *unit, CompilerInquiry *inquiry)
{
    Arena *arena = toolchains->trust.arena;
    Toolchain toolchain = {0};
    Error why;
    if (!ask(toolchains, unit, inquiry, &toolchain, &why)) {
        toolchain_release(&toolchain);
        toolchain = (Toolchain){0};
        infer_toolchain(arena, inquiry->program, unit->language, &inquiry->flags, &toolchain);
        note(toolchains, unit,
             arena_format(arena,
                          "The macros and headers of %s are guessed from its name and the folders "
                          "around it, because %s.",
                          unit->compiler, why.message));
    } else if (inquiry->refused_specs) {
        note(toolchains, unit,
             arena_format(arena,
                          "The specs file %s was left out, since it may not be the compiler's own.",
                          inquiry->refused_specs));
    }
    return toolchain;
}

/* Such as CUDA, whose macros an answer about C++ would lack. */
static bool names_another_language(const Unit *unit)
{
    Strings dialect = borrow_words(unit->dialect);
    return strings_last_value(&dialect, "-x") != NULL;
}

KnownToolchain toolchains_find(Toolchains *toolchains, const Unit *unit)
{
    if (!unit->compiler || names_another_language(unit))
        return (KnownToolchain){0};
    CompilerInquiry inquiry = {
        .trust = &toolchains->trust, .language = unit->language, .seconds = toolchains->seconds};
    add_flags(&inquiry.flags, unit->dialect);
    add_flags(&inquiry.flags, unit->compiler_flags);
    uint64_t question = hash_add_strings(hash_add_string(unit->language, unit->compiler),
                                         inquiry.flags.items, inquiry.flags.count);
    uint32_t at =
        map_intern(&toolchains->known_by_question, question, (uint32_t)toolchains->known.count);
    if (at == toolchains->known.count) {
        Toolchain toolchain = learn(toolchains, unit, &inquiry);
        Buffer bytes = {0};
        toolchain_encode(&toolchain, &bytes);
        vector_push(&toolchains->known,
                    (KnownToolchain){toolchain, hash_slice(buffer_slice(&bytes))});
        buffer_release(&bytes);
    }
    vector_release(&inquiry.flags);
    return toolchains->known.items[at];
}
