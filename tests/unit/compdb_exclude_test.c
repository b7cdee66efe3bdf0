#include "index/compdb/exclude.h"
#include "support/databases.h"

/* The root is "$/p [1]", which "$/link" leads to, and $/out is a build folder. */
static const struct {
    const char *folder, *typed; /* a first "$" is the scratch folder */
    const char *excluded, *kept;
} examples[] = {
    {"", "vendor", "vendor/v.c", "lib/vendor/w.c"},
    {"", "vendor//", "vendor/v.c", "vendors/v.c"},
    {"", "/vendor", "vendor/v.c", "lib/vendor/w.c"},
    {"", "/later", "later/a", "lib/later/a"},
    {"", "/tmp", "tmp/a", "a.c"},
    {"", "keys/", "lib/keys/k", "lib/monkeys/k"},
    {"", "secrets.h", "lib/secrets.h", "lib/no_secrets.h"},
    {"", "secrets.h", "$/sdk/secrets.h", "lib/secrets.hh"},
    {"", "*.pem", "lib/a.pem", "lib/a.pem.c"},
    {"", "id_*", "lib/id_rsa", "lib/grid_a"},
    {"", "lib/*.h", "lib/keys/a.h", "a/lib/a.h"},
    {"", "lib/**/k", "lib/k", "lib/ak"},
    {"", "**/keys/**", "lib/keys/k", "lib/k"},
    {"", "**/a/**/b/**/c", "x/a/b/y/c/d", "x/b/a/c"},
    {"", ".//lib/./keys/", "lib/keys/k", "lib/k"},
    {"", "lib/../vendor", "vendor/v.c", "lib/a.c"},
    {"", "lib/k[1].txt", "lib/k[1].txt", "lib/k2.txt"},
    {"", "k[1].txt", "lib/k[1].txt", "lib/k2.txt"},
    {"", "lib/k\\[1].txt", "lib/k[1].txt", "lib/k1.txt"},
    {"", "alias.h", "$/sdk/secrets.h", "lib/secrets.h"},
    {"", "$/p [1]/lib/*.h", "lib/a.h", "a.h"},
    {"", "$/link/lib/keys", "lib/keys/k", "lib/k"},
    {"", "$/*/lib/keys", "lib/keys/k", "lib/k"},
    {"", "$/**/*.pem", "a.pem", "a.c"},
    {"", "$/sdk", "$/sdk/secrets.h", "sdk/a.h"},
    {"", "../sdk/*.h", "$/sdk/secrets.h", "a.h"},
    {"", "../out/gen", "@out/gen/a.h", "gen/a.h"},
    {"", "../o*", "@out/a.h", "a.h"},
    {"", "@out/gen", "@out/gen/a.h", "@out/a.h"},
    {"lib", "vendor", "vendor/v.c", "a/vendor/w.c"},
    {"lib", "vendor", "lib/vendor/w.c", "a/vendor/w.c"},
    {"lib", "./vendor", "lib/vendor/w.c", "vendor/v.c"},
    {"lib", "../vendor", "vendor/v.c", "lib/vendor/w.c"},
    {"lib", "keys/k", "lib/keys/k", "lib/keys/j"},
    {"lib", "lib/keys", "lib/keys/k", "lib/k"},
    {"lib", ".", "lib/a.c", "a.c"},
    {"../out", "./vendor", "vendor/v.c", "@out/a.h"},
    {"..", "link/vendor", "vendor/v.c", "a.c"},
};

static const char *expand(Scratch *scratch, const char *text)
{
    return *text == '$' ? arena_format(&scratch->arena, "%s%s", scratch->folder, text + 1) : text;
}

static void globs_are_read_as_people_type_them(void **state)
{
    Scratch *scratch = *state;
    Tree tree = {.root = scratch_path(scratch, "p [1]")};
    vector_push(&tree.builds, (BuildFolder){"@out", scratch_path(scratch, "out")});
    scratch_write(scratch, "p [1]/lib/k[1].txt", "");
    scratch_link(scratch, "link", "p [1]");
    scratch_link(scratch, "link/alias.h", "../sdk/secrets.h");
    touch_files(scratch, "link/vendor/v.c link/lib/vendor/w.c link/lib/keys/k sdk/secrets.h out/a");
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        Strings globs = {0};
        const char *folder = arena_format(&scratch->arena, "%s/%s", tree.root, examples[i].folder);
        exclude_make_canonical(expand(scratch, examples[i].typed), folder, &tree, &scratch->arena,
                               &globs);
        if (!files_excluded(&globs, expand(scratch, examples[i].excluded)) ||
            files_excluded(&globs, expand(scratch, examples[i].kept)))
            fail_msg("%s gave %s", examples[i].typed,
                     show_words(scratch, (Words){globs.items, globs.count}));
        vector_release(&globs);
    }
    tree_release(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(globs_are_read_as_people_type_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
