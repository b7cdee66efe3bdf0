#include "store/sealed.h"

#include "base/memory.h"
#include "store/page.h"

#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    sqlite3_file base;
    int descriptor; /* borrowed */
} SealedFile;

/* SQLite reads whole pages, and parts of one for the header and for long values. */
static int read_sealed(sqlite3_file *file, void *out, int length, sqlite3_int64 offset)
{
    unsigned char scratch[PAGE_BYTES];
    size_t start = (size_t)(offset % PAGE_BYTES);
    if (start + (size_t)length > PAGE_BYTES)
        return SQLITE_IOERR_DATA;
    unsigned char *page = length == PAGE_BYTES ? out : scratch;
    PageState state =
        page_read(((SealedFile *)file)->descriptor, (uint64_t)offset / PAGE_BYTES, page);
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

static int do_nothing(sqlite3_file *file)
{
    (void)file;
    return SQLITE_OK;
}

static int take_no_lock(sqlite3_file *file, int level)
{
    (void)level;
    return do_nothing(file);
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
                                               .xClose = do_nothing,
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
    *(SealedFile *)file = (SealedFile){{&methods}, (int)sqlite3_uri_int64(name, "descriptor", -1)};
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
