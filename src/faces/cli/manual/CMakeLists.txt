refscope_library(manual refscope_cli)

add_executable(refscope-manual main.c)
target_link_libraries(refscope-manual PRIVATE refscope_manual)

# Fills in templates/NAME.in, as manual/NAME in the build folder.
function(fill_template format name)
  set(output "${PROJECT_BINARY_DIR}/manual/${name}")
  configure_file("templates/${name}.in" "${name}.in" @ONLY)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND refscope-manual ${format} "${name}.in" "${output}"
    DEPENDS refscope-manual "${CMAKE_CURRENT_BINARY_DIR}/${name}.in"
    COMMENT "Writing manual/${name}"
    VERBATIM)
  target_sources(manual PRIVATE "${output}")
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/manual")
add_custom_target(manual ALL)
fill_template(man refscope.1)
fill_template(bash refscope.bash)
fill_template(zsh refscope.zsh)
