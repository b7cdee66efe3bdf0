#include "pages/asset.h"

#include "base/memory.h"
#include "base/path.h"

const Asset *asset_find(const char *name)
{
    for (const Asset *asset = web_assets; asset->name; asset++)
        if (string_equal(asset->name, name))
            return asset;
    return NULL;
}

const char *asset_media_type(const Asset *asset)
{
    static const struct {
        const char *extension, *media_type;
    } types[] = {
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_equal(path_extension(asset->name), types[i].extension))
            return types[i].media_type;
    return "application/octet-stream";
}
