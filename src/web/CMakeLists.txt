include(EmbedAssets)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark)

refscope_library(web refscope_query refscope_preproc PkgConfig::MICROHTTPD PkgConfig::CMARK
                 Threads::Threads)

file(GLOB assets CONFIGURE_DEPENDS "assets/*")
embed_assets(refscope_web web_assets "web/asset.h" ${assets})
