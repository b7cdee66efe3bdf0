/* Finds definitions by name. There are far too many for the lists of names, so one is found by its
 * very name or its scope's, through the table of words, or by a part of its name, through the text
 * that it stands in. */
#include "query/search/finder.h"

#include "query/names/internal.h"

#include <ctype.h>
#include <stdio.h>

enum {
    MOST_CHUNKS = 4000,          /* past which the total is "at least" */
    CHUNKS_FOR_A_FULL_PAGE = 16, /* if no total is needed */
    LONGEST_RESPELLED = 64,
};
#define DEFINING (WORD_IS_DEFINED | WORD_IS_DEFINED_PRIVATELY)

static void add_tags(SymbolFinder *finder, const FoundTags *tags)
{
    vector_each (found, tags) {
        if (found->tag.flags & TAG_DECLARATION)
            continue;
        const SymbolEntry *entry = entry_of_tag(finder->search->query, found);
        if (map_add(&finder->tags_seen, entry->symbol.id))
            finder_add_by_name(finder, &entry->symbol);
    }
}

bool tags_have_name(Query *query, const char *name, uint32_t kinds)
{
    WordFiles files = {0};
    STORE_READ(query, store_word_files, word_key(slice_of(name)), DEFINING, &files);
    bool has_any = false;
    vector_each (word, &files)
        has_any = has_any || (word->kinds & kinds);
    vector_release(&files);
    return has_any;
}

static void find_tags_named(SymbolFinder *finder, const char *name)
{
    Search *search = finder->search;
    WordKey key = word_key(slice_of(name));
    WordFiles files = {0};
    FoundTags tags = {0};
    STORE_READ(search->query, store_word_files, key, DEFINING, &files);
    vector_keep_if(word, &files,
                   (word->kinds & finder->wanted.kinds) &&
                       terms_allow_path(&search->terms, word->file->path));
    /* Without a scope to rule some out, each file gives a match. */
    size_t kept = *finder->wanted.scopes ? 0 : finder->ranking.kept;
    size_t most = kept ? MIN(kept, MOST_CHUNKS) : MOST_CHUNKS;
    search->answer->has_more |= files.count > most;
    for (size_t i = 0; i < MIN(files.count, most); i++)
        tags_of_word(search->query, &files.items[i], key, &tags);
    add_tags(finder, &tags);
    vector_release(&tags);
    vector_release(&files);
}

static bool contains_text(void *context, const char *name)
{
    const SymbolFinder *finder = context;
    return pattern_find(finder->pattern, slice_of(name), &(MatchExtent){0});
}

static bool has_read_enough(const SymbolFinder *finder, size_t read)
{
    const SearchQuestion *question = finder->search->question;
    bool is_full = finder->ranking.kept && finder->ranking.matches.count >=
                                               question->paging.offset + question->paging.limit;
    return read >= (is_full ? CHUNKS_FOR_A_FULL_PAGE : MOST_CHUNKS);
}

static void find_tags_among(SymbolFinder *finder, const Candidates *candidates)
{
    Search *search = finder->search;
    Query *query = search->query;
    FoundTags tags = {0};
    size_t read = 0;
    vector_each (address, &candidates->chunks) {
        const StoredFile *file = NULL;
        if (has_read_enough(finder, read)) {
            search->answer->has_more = true;
            break;
        }
        STORE_READ(query, store_candidate_file, *address, &file);
        if (!file || !search_goes_on(search))
            break;
        if (!terms_allow_path(&search->terms, file->path))
            continue;
        tags.count = 0;
        tags_matching(query, file, address->chunk, contains_text, finder, &tags);
        add_tags(finder, &tags);
        read++;
    }
    vector_release(&tags);
}

static void find_tags_containing(SymbolFinder *finder)
{
    Search *search = finder->search;
    /* A member that is defined outside its class spells its scope too. */
    if (finder->wanted.scope_matcher.text.length ||
        string_equal(finder->wanted.name, search->terms.text)) {
        find_tags_among(finder, &search->candidates);
        return;
    }
    Candidates candidates = {0};
    STORE_READ(search->query, store_candidates, &(TextNeed){.text = slice_of(finder->wanted.name)},
               &candidates);
    find_tags_among(finder, &candidates);
    candidates_release(&candidates);
}

/* Ranks all the tags of the files that define the typed scope. */
static void find_tags_in_scope(SymbolFinder *finder)
{
    Search *search = finder->search;
    Slice scope = finder->wanted.scope_matcher.text;
    WordFiles files = {0};
    FoundTags tags = {0};
    STORE_READ(search->query, store_word_files, word_key(scope), DEFINING, &files);
    vector_keep_if(word, &files, terms_allow_path(&search->terms, word->file->path));
    vector_each (word, &files) {
        for (uint32_t chunk = word->chunk;
             chunk < word->file->chunk_count && search_goes_on(search); chunk++) {
            tags.count = 0;
            tags_in_chunk(search->query, word->file, chunk, NULL, &tags);
            vector_keep_if(found, &tags, slice_contains(slice_of(found->tag.scope), scope.data));
            add_tags(finder, &tags);
        }
    }
    vector_release(&tags);
    vector_release(&files);
}

/* Looks for the typed words as a_b, A_B, aB and AB. */
static void find_tags_restyled(SymbolFinder *finder)
{
    static const struct {
        bool has_underscores, is_first_capital, are_starts_capital, are_all_capital;
    } styles[] = {{true, false, false, false},
                  {true, true, true, true},
                  {false, false, true, false},
                  {false, true, true, false}};
    const NameMatcher *matcher = &finder->wanted.matcher;
    Buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(styles) && matcher->count <= NAME_MATCH_MOST_LETTERS; i++) {
        buffer_set_length(&name, 0);
        for (size_t at = 0; at < matcher->count; at++) {
            bool starts = matcher->starts_word[at];
            bool is_capital = styles[i].are_all_capital ||
                              (at == 0 && styles[i].is_first_capital) ||
                              (starts && styles[i].are_starts_capital);
            buffer_add_string(&name, starts && styles[i].has_underscores ? "_" : "");
            buffer_add_byte(
                &name, (char)(is_capital ? toupper(matcher->letters[at]) : matcher->letters[at]));
        }
        find_tags_named(finder, buffer_string(&name));
    }
    buffer_release(&name);
}

/* Looks for the name with `replaced` bytes from `at` on exchanged for `bytes`. */
static void find_respelled(SymbolFinder *finder, size_t at, size_t replaced, const char *bytes)
{
    const char *name = finder->wanted.name;
    char respelled[LONGEST_RESPELLED + 2];
    snprintf(respelled, sizeof respelled, "%.*s%s%s", (int)at, name, bytes, name + at + replaced);
    find_tags_named(finder, respelled);
}

static void find_tags_nearly_named(SymbolFinder *finder)
{
    const char *name = finder->wanted.name;
    size_t length = strlen(name);
    bool has_capitals = false;
    bool has_small = false;
    for (size_t at = 0; at < length; at++) {
        has_capitals = has_capitals || isupper((unsigned char)name[at]);
        has_small = has_small || islower((unsigned char)name[at]);
    }
    for (size_t at = 0;
         length <= LONGEST_RESPELLED && at <= length && search_goes_on(finder->search); at++) {
        if (at < length)
            find_respelled(finder, at, 1, "");
        if (at + 1 < length)
            find_respelled(finder, at, 2, (char[]){name[at + 1], name[at], 0});
        for (int byte = '0'; byte <= 'z'; byte++) {
            bool is_likely = isdigit(byte) || byte == '_' || (has_capitals && isupper(byte)) ||
                             (has_small && islower(byte));
            for (size_t replaced = 0; is_likely && replaced <= (at < length); replaced++)
                find_respelled(finder, at, replaced, (char[]){(char)byte, 0});
        }
    }
}

void find_tags(SymbolFinder *finder)
{
    const WantedName *wanted = &finder->wanted;
    bool has_scope = wanted->scope_matcher.text.length > 0;
    if (!finder->search->terms.is_regex)
        find_tags_named(finder, wanted->name);
    if (wanted->is_whole)
        return;
    if (has_scope)
        find_tags_in_scope(finder);
    find_tags_containing(finder);
    if (has_scope || !wanted->matcher.forgives)
        return;
    find_tags_restyled(finder);
    if (finder->least_cost > COST_INSIDE_WORD)
        find_tags_nearly_named(finder);
}
