#include "pages/parts/commits.h"

#include "pages/parts/frame.h"
#include "pages/parts/html.h"

#include <ctype.h>

Address address_of_commit(const char *path, const char *commit)
{
    return (Address){
        .kind = ADDRESS_COMMIT, .commit = commit, .within = path && *path ? path : NULL};
}

Slice commit_short_hash(const char *hash)
{
    return slice_range(slice_of(hash), 0, SHORT_HASH);
}

const char *commit_subject(const Commit *commit)
{
    return *commit->summary ? commit->summary : "(no message)";
}

bool page_has_history(const Page *page, const char *path)
{
    return page->git && history_covers(&(History){page->query, .arena = page->arena}, path);
}

History page_history(const Page *page)
{
    return (History){page->query, page->arena, *page->git, ASKER_VISITOR};
}

void commit_write_byline(const Page *page, const char *path, const Commit *commit)
{
    link_open(page, "commit", address_of_commit(path, commit->hash));
    html(page->out,
         "%.*s</a> <time datetime=\"%s\" title=\"%s\">%.*s</time> <span class=\"author\">%s</span>",
         SHORT_HASH, commit->hash, commit->date, commit->date,
         (int)MIN(strlen(commit->date), DAY_LENGTH), commit->date, commit->author);
}

void history_write_note(const Page *page, const char *class_name, const char *note)
{
    if (!note)
        return;
    char *sentence = arena_string(page->arena, note);
    if (string_starts_with(note, "th") || string_starts_with(note, "no ") ||
        string_starts_with(note, "its "))
        *sentence = (char)toupper((unsigned char)*note);
    html(page->out, "<p class=\"%s\">%s.</p>\n", class_name, sentence);
}

PageOutcome history_write_lack(const Page *page, const char *title, const char *path)
{
    if (query_has_failed(page->query))
        return PAGE_FAILED;
    frame_open(page, (PageFrame){.title = title, .path = path, .path_is_file = path != NULL});
    html(page->out, "<div class=\"summary\">\n<h1>%s</h1>\n", title);
    history_write_note(page, "lack", page->error->message);
    html(page->out, "</div>\n");
    frame_close(page);
    return PAGE_LACKING;
}

void history_write_file_links(const Page *page, const char *path, AddressKind shown)
{
    static const struct {
        AddressKind kind;
        const char *text;
    } views[] = {{ADDRESS_SOURCE, "Source"}, {ADDRESS_BLAME, "Blame"}, {ADDRESS_FILE_LOG, "Log"}};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (views[i].kind != shown)
            link_text(page, NULL, (Address){.kind = views[i].kind, .path = path}, views[i].text);
}
