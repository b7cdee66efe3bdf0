#include "index/front/tablegen/tablegen.h"

#include "text/file_language.h"

#define NAME "TableGen"

static bool is_tablegen_file(const char *path)
{
    const FileLanguage *language = file_language(path);
    return language && string_equal(language->name, NAME);
}

/* Which files are roots shows only from all of them together. */
static uint64_t one_group(const char *path)
{
    (void)path;
    return 0;
}

static bool has_records(Store *index)
{
    StoredFiles files = {0};
    StoredAttachments records = {0};
    Error ignored;
    store_files_by_prefix(index, "", &files, &ignored);
    vector_each (file, &files)
        if (!records.count && is_tablegen_file((*file)->path))
            store_attachments_in(index, ATTACHMENT_RECORDS, *file, 0, UINT32_MAX, &records,
                                 &ignored);
    bool has = records.count > 0;
    vector_release(&records);
    vector_release(&files);
    return has;
}

static void run_both_parts(FrontRun *run)
{
    DescribedRoots roots = {0};
    build_records_add(run, &roots);
    descriptions_add(run, &roots);
    vector_release(&roots);
}

static const ProgramOption program = {
    .setting = {"tablegen", SETTING_PROGRAM | SETTING_HOLDS},
    .gives = "records",
    .was_used = has_records,
};

const FrontEnd tablegen_front_end = {
    .name = NAME,
    .takes = is_tablegen_file,
    .group_of = one_group,
    .role = FILE_COMPILED,
    .program = &program,
    .run = run_both_parts,
};
