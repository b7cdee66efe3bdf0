# Finds the newest libclang, 19 or later, that has its C headers and its builtin headers.
# LLVM's own package files are not used, because they fail on the partial installs that
# distributions make. -DLIBCLANG_ROOT=PREFIX chooses one install.
#
#   LibClang::LibClang     the library, with its headers
#   LibClang_VERSION       its major version
#   LibClang_RELEASE       its whole version, where a file's name tells it; else the major one
#   LibClang_RESOURCE_DIR  the folder whose include/ has stddef.h

set(LIBCLANG_ROOT "" CACHE PATH "The prefix of the libclang to use, such as /usr/lib/llvm-19")

set(LibClang_MINIMUM 19)
if(LibClang_FIND_VERSION_MAJOR GREATER LibClang_MINIMUM)
  set(LibClang_MINIMUM ${LibClang_FIND_VERSION_MAJOR})
endif()

# Takes the install under `prefix` if it is whole, and newer than the best so far.
function(libclang_consider prefix)
  file(GLOB builtins "${prefix}/lib*/clang/*/include/stddef.h"
                     "${prefix}/../../clang/*/include/stddef.h") # Gentoo
  file(GLOB libraries "${prefix}/lib*/libclang${CMAKE_SHARED_LIBRARY_SUFFIX}")
  if(NOT libraries OR NOT EXISTS "${prefix}/include/clang-c/Index.h")
    return()
  endif()
  list(GET libraries 0 library)

  # The builtin headers must be the library's own. Its real name has the version, except on macOS.
  file(REAL_PATH "${library}" real_library)
  set(wanted "[0-9]+")
  if(real_library MATCHES "libclang(-|\\.so\\.)([0-9][0-9]+)[^/]*$")
    set(wanted ${CMAKE_MATCH_2})
  endif()

  foreach(builtin IN LISTS builtins)
    if(builtin MATCHES "^(.*/clang/(${wanted})[.0-9]*)/include/stddef\\.h$"
       AND CMAKE_MATCH_2 GREATER_EQUAL LibClang_MINIMUM
       AND CMAKE_MATCH_2 GREATER "0${LibClang_VERSION}")
      get_filename_component(resources "${CMAKE_MATCH_1}" ABSOLUTE)
      set(LibClang_VERSION ${CMAKE_MATCH_2} PARENT_SCOPE)
      set(LibClang_RESOURCE_DIR "${resources}" PARENT_SCOPE)
      set(LibClang_LIBRARY "${library}" PARENT_SCOPE)
      set(LibClang_INCLUDE_DIR "${prefix}/include" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

if(LIBCLANG_ROOT)
  set(LibClang_PREFIXES "${LIBCLANG_ROOT}")
else()
  file(GLOB LibClang_PREFIXES LIST_DIRECTORIES true
       /usr/lib/llvm-*                               # Debian, Ubuntu
       /usr/lib/llvm[0-9]* /usr/lib64/llvm[0-9]*     # Alpine, Arch, Fedora
       /usr/lib/llvm/*                               # Gentoo
       /usr/local/llvm*                              # FreeBSD
       /opt/homebrew/opt/llvm* /usr/local/opt/llvm*  # Homebrew
       /opt/llvm*)
  list(PREPEND LibClang_PREFIXES ${CMAKE_PREFIX_PATH} /usr/local /usr)
endif()

unset(LibClang_VERSION)
foreach(prefix IN LISTS LibClang_PREFIXES)
  libclang_consider("${prefix}")
endforeach()

set(LibClang_RELEASE "${LibClang_VERSION}")
if(LibClang_VERSION)
  get_filename_component(LibClang_LIBRARY_DIR "${LibClang_LIBRARY}" DIRECTORY)
  file(GLOB LibClang_NAMES "${LibClang_LIBRARY_DIR}/libclang[-.]*")
  if(LibClang_NAMES MATCHES "/libclang(-|\\.so\\.)(${LibClang_VERSION}\\.[0-9]+\\.[0-9]+)")
    set(LibClang_RELEASE ${CMAKE_MATCH_2})
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibClang
  REQUIRED_VARS LibClang_LIBRARY LibClang_INCLUDE_DIR LibClang_RESOURCE_DIR
  VERSION_VAR LibClang_VERSION
  REASON_FAILURE_MESSAGE
    "Install libclang ${LibClang_MINIMUM} or later with its headers, or pass -DLIBCLANG_ROOT=PREFIX.")

if(LibClang_FOUND AND NOT TARGET LibClang::LibClang)
  add_library(LibClang::LibClang SHARED IMPORTED GLOBAL)
  set_target_properties(LibClang::LibClang PROPERTIES
    IMPORTED_LOCATION "${LibClang_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${LibClang_INCLUDE_DIR}")
endif()
