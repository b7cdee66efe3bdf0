# unit/NAME_test.c is a cmocka program, run as the test unit/NAME.
# e2e/test_NAME.py is a unittest file that drives the built program, run as the test e2e/NAME.
# browser/NAME.test.js is a node:test file that drives Chromium, run as the test browser/NAME.
# clients/NAME.test.js is one that drives the program with another project's client.
# cases/NAME is a tiny project with its expected answers, run as the test cases/NAME.
# fuzz/NAME.c is a fuzz target, whose kept inputs are run as the test fuzz/NAME.
#
# With TEST_CASE set, the first four run only their tests that have it in their names.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_subdirectory(fuzz)
if(REFSCOPE_FUZZ)
  return()
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

get_property(libraries GLOBAL PROPERTY REFSCOPE_LIBRARIES)
list(REMOVE_ITEM libraries refscope_clang) # only the worker may load libclang

file(GLOB support_sources CONFIGURE_DEPENDS "unit/support/*.c")
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC unit)
target_link_libraries(test_support PUBLIC ${libraries} PkgConfig::CMOCKA)

file(GLOB unit_tests CONFIGURE_DEPENDS "unit/*_test.c")
foreach(source IN LISTS unit_tests)
  get_filename_component(program "${source}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name "${program}")
  add_executable(${program} "${source}")
  target_link_libraries(${program} PRIVATE test_support)
  add_test(NAME unit/${name} COMMAND ${program})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300 FAIL_REGULAR_EXPRESSION " 0 test.s. run")
endforeach()

# A sanitizer exits with 1 unless told otherwise, which refscope uses for "no result".
set(environment "REFSCOPE=${PROJECT_BINARY_DIR}/refscope" "ASAN_OPTIONS=exitcode=99"
                "UBSAN_OPTIONS=exitcode=99:print_stacktrace=1")

file(GLOB end_to_end_tests CONFIGURE_DEPENDS "e2e/test_*.py")
foreach(script IN LISTS end_to_end_tests)
  get_filename_component(module "${script}" NAME_WE)
  string(REGEX REPLACE "^test_" "" name "${module}")
  add_test(NAME e2e/${name} COMMAND sh -c "exec \"$@\" -k \"$TEST_CASE\"" sh
                                    "${Python3_EXECUTABLE}" -B -m unittest ${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/e2e")
  set_tests_properties(e2e/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
                                              FAIL_REGULAR_EXPRESSION "Ran 0 tests")
endforeach()

file(GLOB cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "cases/*/expect")
foreach(expectations IN LISTS cases)
  get_filename_component(name "${expectations}" DIRECTORY)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B cases.py ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/e2e")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endforeach()

find_program(NODE node HINTS "${PROJECT_SOURCE_DIR}/build/tools/bin" REQUIRED)
file(GLOB node_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/*.test.js")
foreach(script IN LISTS node_tests)
  string(REGEX REPLACE "\\.test\\.js$" "" name "${script}")
  add_test(NAME ${name} COMMAND sh -c "exec \"$0\" --test-name-pattern=\"\${TEST_CASE:-.}\" \"$1\""
                                "${NODE}" ${script}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endforeach()
