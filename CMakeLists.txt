cmake_minimum_required(VERSION 3.20)
project(refscope VERSION 0.1.0 LANGUAGES C)

option(REFSCOPE_WERROR "Treat warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)
set(REFSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on in every build: a wrong answer is worse than a stop.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

add_compile_definitions(_GNU_SOURCE REFSCOPE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
if(REFSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(REFSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${REFSCOPE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${REFSCOPE_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(LibClang 19 REQUIRED)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

# Each folder under src/ is one library, refscope_FOLDER, and names what it may depend on.
function(refscope_library name)
  file(GLOB sources CONFIGURE_DEPENDS "*.c")
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(refscope_${name} STATIC ${sources})
  target_include_directories(refscope_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(refscope_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY REFSCOPE_LIBRARIES refscope_${name})
endfunction()

file(GLOB modules CONFIGURE_DEPENDS "src/*/CMakeLists.txt")
foreach(module IN LISTS modules)
  get_filename_component(folder "${module}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
