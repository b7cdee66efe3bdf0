include(EmbedAssets)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

refscope_library(web refscope_json refscope_request refscope_preproc refscope_tablegen
                 PkgConfig::MICROHTTPD PkgConfig::CMARK PkgConfig::ZLIB Threads::Threads)

file(GLOB assets CONFIGURE_DEPENDS "assets/*")
embed_assets(refscope_web web_assets "web/asset.h" ${assets})
