include(EmbedAssets)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

refscope_library(export refscope_pages PkgConfig::ZLIB)

file(GLOB assets CONFIGURE_DEPENDS "assets/*")
embed_assets(refscope_export export_assets "faces/export/site.h" ${assets})

pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)
add_custom_command(OUTPUT scip.pb-c.c scip.pb-c.h DEPENDS scip/scip.proto VERBATIM
                   COMMAND "${PROTOC_C}" "--c_out=." "-I${CMAKE_CURRENT_SOURCE_DIR}/scip" scip.proto)
set_source_files_properties(scip.pb-c.c PROPERTIES COMPILE_OPTIONS -w)
target_sources(refscope_export PRIVATE scip.pb-c.c scip.pb-c.h)
target_include_directories(refscope_export SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(refscope_export PUBLIC PkgConfig::PROTOBUF_C)
