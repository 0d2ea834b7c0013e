# Sets WEFT_GLSLANG_LIBRARIES and WEFT_GLSLANG_INCLUDE, or leaves the first empty. glslang's own
# CMake package is of no use where its programs are not installed too, as on Debian. Static
# libraries are preferred, so that a program starts on a machine without glslang.
find_path(WEFT_GLSLANG_INCLUDE glslang/SPIRV/GlslangToSpv.h HINTS "$ENV{VULKAN_SDK}/include")
set(WEFT_GLSLANG_LIBRARIES "")
# Later versions have merged some of these, which are in the order in which they link.
foreach(name SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent
             glslang-default-resource-limits)
  find_library(WEFT_GLSLANG_${name}
               NAMES ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX} ${name}
               HINTS "$ENV{VULKAN_SDK}/lib")
  mark_as_advanced(WEFT_GLSLANG_${name})
  if(WEFT_GLSLANG_${name})
    list(APPEND WEFT_GLSLANG_LIBRARIES "${WEFT_GLSLANG_${name}}")
  endif()
endforeach()
if(NOT WEFT_GLSLANG_INCLUDE OR NOT WEFT_GLSLANG_glslang OR
   NOT WEFT_GLSLANG_glslang-default-resource-limits)
  message(WARNING "GLSL sources will be refused: install glslang 12 or later (glslang-dev), "
                  "or set -DWEFT_GLSL=OFF")
  set(WEFT_GLSLANG_LIBRARIES "")
endif()
