#include "store/sealed.h"

#include "base/map.h"
#include "base/memory.h"
#include "store/page.h"

#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

struct SealedFile {
    sqlite3_file base;
    int descriptor; /* borrowed */
    Map pages_read;
    size_t rereads;
};

size_t sealed_rereads(const SealedFile *file)
{
    return file->rereads;
}

void sealed_forget_reads(SealedFile *file)
{
    map_release(&file->pages_read);
    file->rereads = 0;
}

/* SQLite reads whole pages, and parts of one for the header and for long values. */
static int read_sealed(sqlite3_file *file, void *out, int length, sqlite3_int64 offset)
{
    unsigned char scratch[PAGE_BYTES];
    size_t start = (size_t)(offset % PAGE_BYTES);
    if (start + (size_t)length > PAGE_BYTES)
        return SQLITE_IOERR_DATA;
    unsigned char *page = length == PAGE_BYTES ? out : scratch;
    SealedFile *sealed = (SealedFile *)file;
    uint64_t number = (uint64_t)offset / PAGE_BYTES;
    sealed->rereads += !map_add(&sealed->pages_read, number + 1);
    PageState state = page_read(sealed->descriptor, number, page);
    if (state != PAGE_SOUND)
        return state == PAGE_UNREADABLE ? SQLITE_IOERR_READ : SQLITE_IOERR_DATA;
    if (page == scratch)
        memcpy(out, scratch + start, (size_t)length);
    return SQLITE_OK;
}

static int measure(sqlite3_file *file, sqlite3_int64 *size)
{
    struct stat status;
    if (fstat(((SealedFile *)file)->descriptor, &status) != 0)
        return SQLITE_IOERR_FSTAT;
    *size = status.st_size;
    return SQLITE_OK;
}

static int close_sealed(sqlite3_file *file)
{
    sealed_forget_reads((SealedFile *)file);
    return SQLITE_OK;
}

static int take_no_lock(sqlite3_file *file, int level)
{
    (void)file;
    (void)level;
    return SQLITE_OK;
}

static int know_no_control(sqlite3_file *file, int operation, void *argument)
{
    (void)file;
    (void)operation;
    (void)argument;
    return SQLITE_NOTFOUND;
}

static int describe_device(sqlite3_file *file)
{
    (void)file;
    return SQLITE_IOCAP_IMMUTABLE;
}

static int open_sealed(sqlite3_vfs *system, const char *name, sqlite3_file *file, int flags,
                       int *granted)
{
    static const sqlite3_io_methods methods = {.iVersion = 1,
                                               .xClose = close_sealed,
                                               .xRead = read_sealed,
                                               .xFileSize = measure,
                                               .xLock = take_no_lock,
                                               .xUnlock = take_no_lock,
                                               .xFileControl = know_no_control,
                                               .xDeviceCharacteristics = describe_device};
    (void)system;
    file->pMethods = NULL;
    if (!(flags & SQLITE_OPEN_MAIN_DB) || !(flags & SQLITE_OPEN_READONLY))
        return SQLITE_CANTOPEN;
    *(SealedFile *)file = (SealedFile){
        .base = {&methods}, .descriptor = (int)sqlite3_uri_int64(name, "descriptor", -1)};
    if (granted)
        *granted = flags;
    return SQLITE_OK;
}

static int keep_name(sqlite3_vfs *system, const char *name, int room, char *out)
{
    (void)system;
    sqlite3_snprintf(room, out, "%s", name);
    return SQLITE_OK;
}

void sealed_register(void)
{
    static sqlite3_vfs system; /* SQLite links it into a list of its own. */
    system = *sqlite3_vfs_find(NULL);
    system.zName = SEALED_VFS;
    system.szOsFile = sizeof(SealedFile);
    system.xOpen = open_sealed;
    system.xFullPathname = keep_name;
    sqlite3_vfs_register(&system, false);
}
