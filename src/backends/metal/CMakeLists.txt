find_path(WEFT_METAL_CPP Metal/Metal.hpp HINTS ENV WEFT_METAL_CPP DOC "A copy of Apple's metal-cpp")
if(NOT WEFT_METAL_CPP)
  message(NOTICE "Apple's metal-cpp (WEFT_METAL_CPP) is missing, so that back end is left out")
  return()
endif()
weft_layer(backends/metal ON hal)
target_include_directories(weft_backends_metal SYSTEM PRIVATE "${WEFT_METAL_CPP}")
# Every Mac has these, so they are linked rather than loaded.
target_link_libraries(weft_backends_metal PRIVATE "-framework Foundation" "-framework Metal"
                                                  "-framework QuartzCore")
weft_embed(weft_backends_metal weft::metal::driver_kernels
           "${CMAKE_CURRENT_SOURCE_DIR}/portable/*.wgsl")
