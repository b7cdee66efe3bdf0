# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

include(GNUInstallDirs)

# refscope looks for its worker from its own folder, so an installed tree can be moved.
set(worker_folder "${CMAKE_INSTALL_BINDIR}/../libexec/refscope")
cmake_path(NORMAL_PATH worker_folder)
install(TARGETS refscope)
install(TARGETS refscope-worker DESTINATION "${worker_folder}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/libexec/refscope/include"
                  "${PROJECT_BINARY_DIR}/libexec/refscope/platforms" DESTINATION "${worker_folder}")

file(REAL_PATH "${LibClang_LIBRARY}" libclang)
cmake_path(GET libclang PARENT_PATH libclang_folder)
if(NOT libclang_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  set_target_properties(refscope-worker PROPERTIES INSTALL_RPATH "${libclang_folder}")
endif()

set(manual "${PROJECT_BINARY_DIR}/manual")
install(FILES "${manual}/refscope.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${manual}/refscope.bash" RENAME refscope
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${manual}/refscope.zsh" RENAME _refscope
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")

# As in the checkout, so that the pages' links hold.
install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC PATTERN node_modules EXCLUDE PATTERN slurm-index
        PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                    WORLD_EXECUTE)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cross-referencer and code browser for C and C++")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/DebianControl.cmake")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_REFSCOPE_BUILTIN_HEADER "${LibClang_RESOURCE_DIR}/include/stddef.h")
include(CPack)
