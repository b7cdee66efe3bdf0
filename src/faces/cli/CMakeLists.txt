refscope_library(cli refscope_driver refscope_export refscope_http refscope_lsp refscope_mcp)

add_executable(refscope main.c)
target_link_libraries(refscope PRIVATE refscope_cli)
target_compile_definitions(refscope PRIVATE LIBCLANG_RELEASE="${LibClang_RELEASE}")
set_target_properties(refscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# It cannot index without its worker.
add_dependencies(refscope refscope-worker)
