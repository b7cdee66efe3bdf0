# Run by cpack on the installed tree, before it is packed: puts files where Debian wants them.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(prefix "${CPACK_TEMPORARY_INSTALL_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(documents "${prefix}/share/doc/${CPACK_DEBIAN_PACKAGE_NAME}")

if(READER)
  file(REMOVE_RECURSE "${prefix}/libexec")
  file(RENAME "${prefix}/share/doc/refscope" "${documents}")
endif()

file(RENAME "${documents}/LICENSE" "${documents}/copyright")
file(CREATE_LINK copyright "${documents}/LICENSE" SYMBOLIC) # the README links to it

# Debian's zsh has site-functions only under /usr/local.
file(RENAME "${prefix}/share/zsh/site-functions" "${prefix}/share/zsh/vendor-completions")

execute_process(COMMAND gzip -9n "${prefix}/share/man/man1/refscope.1" COMMAND_ERROR_IS_FATAL ANY)
