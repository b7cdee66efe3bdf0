refscope_library(compdb refscope_facts refscope_git refscope_text PkgConfig::JSONC)

# The stand-in headers lie beside the worker. Those that only have to exist are made here.
set(stand_ins "${PROJECT_BINARY_DIR}/libexec/refscope/platforms")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/stand-ins"
     "stand-ins/*.h")
foreach(header IN LISTS headers)
  configure_file("stand-ins/${header}" "${stand_ins}/${header}" COPYONLY)
endforeach()
foreach(name cuda cuda_profiler_api cuda_runtime cuda_runtime_api curand_mtgp32_kernel device_launch_parameters
             driver_types texture_fetch_functions vector_functions vector_types)
  file(CONFIGURE OUTPUT "${stand_ins}/cuda/${name}.h"
       CONTENT "/* refscope_cuda.h stands in for this header. */\n")
endforeach()
foreach(name AppKit Cocoa UIKit)
  file(CONFIGURE OUTPUT "${stand_ins}/objective-c/${name}/${name}.h"
       CONTENT "#import <Foundation/Foundation.h>\n")
endforeach()
