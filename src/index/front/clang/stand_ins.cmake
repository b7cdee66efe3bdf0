# gcc's headers of intrinsics are written in built-in functions that only gcc has, so libclang reads
# its own in their place. This lays them out beside the worker, in libexec/refscope/include/NAME.
# The worker searches such a folder if the build's compiler has a NAME.h.

set(stand_ins "${PROJECT_BINARY_DIR}/libexec/refscope/include")
file(REMOVE_RECURSE "${stand_ins}")

# Some of them need macros that gcc lacks, which are undefined while libclang poses as gcc. Such a
# header is included by a small file that lends it these definitions. Any other is a link.
set(lent___has_feature "__has_feature(name) 0")
set(lent___has_extension "__has_extension(name) 1")
set(lent___building_module "__building_module(name) 0")
set(lent___ARM_ACLE "__ARM_ACLE 200")

function(stand_in name)
  list(TRANSFORM ARGN PREPEND "${LibClang_RESOURCE_DIR}/include/")
  file(GLOB headers ${ARGN})
  file(MAKE_DIRECTORY "${stand_ins}/${name}")
  foreach(header IN LISTS headers)
    get_filename_component(file "${header}" NAME)
    file(READ "${header}" text)
    string(REGEX MATCHALL "__has_feature|__has_extension|__building_module|__ARM_ACLE" macros "${text}")
    list(REMOVE_DUPLICATES macros)
    if(NOT macros)
      file(CREATE_LINK "${header}" "${stand_ins}/${name}/${file}" SYMBOLIC)
      continue()
    endif()
    set(text "#include \"${header}\"\n")
    foreach(macro IN LISTS macros)
      string(PREPEND text "#pragma push_macro(\"${macro}\")\n#undef ${macro}\n"
                          "#define ${lent_${macro}}\n")
      string(APPEND text "#pragma pop_macro(\"${macro}\")\n")
    endforeach()
    file(WRITE "${stand_ins}/${name}/${file}" "${text}")
  endforeach()
endfunction()

stand_in(immintrin ?*intrin.h __wmmintrin_*.h mm3dnow.h)
stand_in(arm_acle arm_*.h)
stand_in(altivec altivec.h htm*intrin.h)
stand_in(vecintrin vecintrin.h s390intrin.h htm*intrin.h)
stand_in(lsxintrin lsxintrin.h lasxintrin.h larchintrin.h)
stand_in(riscv_vector riscv_*.h)
stand_in(msa msa.h)
stand_in(stdarg tgmath.h)
configure_file(stdatomic.h.in "${stand_ins}/stdatomic/stdatomic.h" COPYONLY)
