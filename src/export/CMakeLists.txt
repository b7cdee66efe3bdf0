include(EmbedAssets)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

refscope_library(export refscope_query refscope_web PkgConfig::ZLIB)

file(GLOB assets CONFIGURE_DEPENDS "assets/*")
embed_assets(refscope_export export_assets "export/site.h" ${assets})
