find_package(LibClang REQUIRED)
refscope_library(clang refscope_check refscope_plan LibClang::LibClang ${CMAKE_DL_LIBS})
target_compile_definitions(refscope_clang PRIVATE CLANG_RESOURCE_DIR="${LibClang_RESOURCE_DIR}"
                                                  LIBCLANG_MAJOR=${LibClang_VERSION})

add_executable(refscope-worker worker/main.c)
target_link_libraries(refscope-worker PRIVATE refscope_clang)
set_target_properties(refscope-worker PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/refscope")

include(stand_ins.cmake)
