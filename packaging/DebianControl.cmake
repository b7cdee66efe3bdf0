# Read by cpack: the control file of the package refscope or, with `-D READER=ON`, of
# refscope-reader. That one lacks the worker, and so depends on no part of LLVM.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The refscope authors")
if(DEFINED ENV{DEBFULLNAME} AND DEFINED ENV{DEBEMAIL})
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()

string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "refscope gets definitions, references, callers and class hierarchies from the\n"
  "compiler, also in generated code. It answers on the command line and in a web\n"
  "browser, and exports a static site.")

if(READER)
  set(CPACK_DEBIAN_PACKAGE_NAME refscope-reader)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS refscope)
  string(APPEND CPACK_DEBIAN_PACKAGE_DESCRIPTION
         "\n\nThis package reads an index that was made elsewhere, and needs no libclang.")
else()
  set(CPACK_DEBIAN_PACKAGE_NAME refscope)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS refscope-reader)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)

  # dpkg-shlibdeps finds libclang, but not the builtin headers that it reads.
  get_filename_component(header "${CPACK_REFSCOPE_BUILTIN_HEADER}" REALPATH)
  execute_process(COMMAND dpkg-query --search "${header}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(NOT owner MATCHES "^([^:, ]+)")
    message(FATAL_ERROR "No package has ${header}. Build the .deb with a packaged libclang.")
  endif()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}, universal-ctags")
endif()
set(CPACK_DEBIAN_PACKAGE_REPLACES "${CPACK_DEBIAN_PACKAGE_CONFLICTS}")
