include(EmbedAssets)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark-gfm)

refscope_library(pages refscope_questions PkgConfig::CMARK)

file(GLOB assets CONFIGURE_DEPENDS "assets/*")
embed_assets(refscope_pages web_assets "pages/asset.h" ${assets})
