# Each NAME.c is a fuzz target, the program NAME_fuzz. With REFSCOPE_FUZZ, libFuzzer drives it, and
# scripts/fuzz runs that. Otherwise it is the test fuzz/NAME, which replays the files in inputs/NAME.

set(wrapped file_exists file_is_folder file_is_regular file_read file_stamp path_resolve)
list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")

# It takes its own copy of two helpers, since test_support needs every library.
add_library(fuzz_support STATIC support/facts.c support/index.c support/sandbox.c
                                ../unit/support/sample.c ../unit/support/test.c)
target_include_directories(fuzz_support PUBLIC . ../unit)
target_link_libraries(fuzz_support PUBLIC refscope_link refscope_lsp refscope_mcp refscope_preproc
                                          refscope_tablegen PkgConfig::CMOCKA)
target_link_options(fuzz_support INTERFACE ${wrapped})

add_library(fuzz_driver OBJECT support/$<IF:$<BOOL:${REFSCOPE_FUZZ}>,libfuzzer,replay>.c)
target_link_libraries(fuzz_driver PUBLIC fuzz_support)
add_custom_target(fuzzers)

file(GLOB targets CONFIGURE_DEPENDS "*.c")
foreach(source IN LISTS targets)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name}_fuzz "${source}")
  target_link_libraries(${name}_fuzz PRIVATE fuzz_driver)
  add_dependencies(fuzzers ${name}_fuzz)
  if(REFSCOPE_FUZZ)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    file(GLOB inputs CONFIGURE_DEPENDS "inputs/${name}/*")
    add_test(NAME fuzz/${name} COMMAND ${name}_fuzz ${inputs})
    set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 300)
  endif()
endforeach()

target_link_libraries(names_fuzz PRIVATE refscope_names refscope_pages)
target_link_libraries(settings_fuzz PRIVATE refscope_driver)
target_link_libraries(templates_fuzz PRIVATE refscope_check)
target_link_libraries(toolchain_fuzz PRIVATE refscope_toolchain)
target_link_options(protocol_fuzz PRIVATE LINKER:--wrap=process_run)
