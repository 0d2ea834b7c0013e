# What can be checked of the Metal back end without a Mac. The stand-in needs GCC's `_Float16`, and
# switches stacks, which AddressSanitizer cannot follow.
if(NOT WEFT_METAL OR NOT TARGET weft_command OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux"
   OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize")
  return()
endif()

weft_tests(metal weft_command)
set(portable "${PROJECT_SOURCE_DIR}/src/backends/metal/portable")
file(GLOB sources CONFIGURE_DEPENDS "${portable}/*.cpp")
target_sources(metal_tests PRIVATE ${sources})
weft_embed(metal_tests weft::metal::driver_kernels "${portable}/*.wgsl")
target_link_options(metal_tests PRIVATE "LINKER:--export-dynamic-symbol=stand_in_*")
target_compile_definitions(metal_tests PRIVATE WEFT_COMPILER="${CMAKE_CXX_COMPILER}"
                           WEFT_LINKER_FLAGS="${CMAKE_SHARED_LINKER_FLAGS}"
                           WEFT_STAND_IN="${CMAKE_CURRENT_SOURCE_DIR}/stand_in")
