# gcc's headers of intrinsics are written in built-in functions that only gcc has, so libclang reads
# its own in their place. This lays them out beside the worker, in libexec/refscope/include/NAME.
# The worker searches such a folder if the build's compiler has a NAME.h.

set(stand_ins "${PROJECT_BINARY_DIR}/libexec/refscope/include")
file(REMOVE_RECURSE "${stand_ins}")

# Some of them use tests that gcc lacks, which are undefined while libclang poses as gcc. Such a
# header is included by a small file that lends it the tests. Any other is a link.
function(stand_in name)
  list(TRANSFORM ARGN PREPEND "${LibClang_RESOURCE_DIR}/include/")
  file(GLOB headers ${ARGN})
  file(MAKE_DIRECTORY "${stand_ins}/${name}")
  foreach(header IN LISTS headers)
    get_filename_component(file "${header}" NAME)
    file(READ "${header}" text)
    string(REGEX MATCHALL "__has_feature|__has_extension|__building_module" tests "${text}")
    list(REMOVE_DUPLICATES tests)
    if(NOT tests)
      file(CREATE_LINK "${header}" "${stand_ins}/${name}/${file}" SYMBOLIC)
      continue()
    endif()
    set(text "#include \"${header}\"\n")
    foreach(test IN LISTS tests)
      string(COMPARE EQUAL "${test}" __has_extension value)
      string(PREPEND text "#pragma push_macro(\"${test}\")\n#undef ${test}\n"
                          "#define ${test}(name) ${value}\n")
      string(APPEND text "#pragma pop_macro(\"${test}\")\n")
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
