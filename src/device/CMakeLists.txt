weft_layer(device ON backends/cpu
           IF_BUILT backends/cuda backends/hip backends/d3d12 backends/metal backends/vulkan
                    backends/opencl)
target_compile_definitions(weft_device PRIVATE WEFT_WITH_CUDA=$<BOOL:${WEFT_CUDA}>
                                               WEFT_WITH_VULKAN=$<BOOL:${WEFT_VULKAN}>)
set_property(SOURCE registry.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS WEFT_WITH_OPENCL=$<TARGET_EXISTS:weft_backends_opencl>
                                 WEFT_WITH_HIP=$<TARGET_EXISTS:weft_backends_hip>
                                 WEFT_WITH_METAL=$<TARGET_EXISTS:weft_backends_metal>
                                 WEFT_WITH_D3D12=$<TARGET_EXISTS:weft_backends_d3d12>)

# Cached kernels are only good for the code that compiled and saved them.
set(globs "${PROJECT_SOURCE_DIR}/include/weft/reflection.hpp"
          "${CMAKE_CURRENT_SOURCE_DIR}/kernel_state.cpp"
          "${CMAKE_CURRENT_SOURCE_DIR}/foreign_kernel.cpp"
          "${CMAKE_CURRENT_SOURCE_DIR}/prepared.cpp"
          "${CMAKE_CURRENT_SOURCE_DIR}/signature.cpp"
          "${CMAKE_CURRENT_SOURCE_DIR}/disk_cache.cpp")
foreach(layer base compiler hal backends)
  list(APPEND globs "${PROJECT_SOURCE_DIR}/src/${layer}/*")
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${globs})
set(identity "${CMAKE_CURRENT_BINARY_DIR}/compiler_identity.cpp")
add_custom_command(OUTPUT "${identity}" DEPENDS ${sources} identity.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${sources}" "-DOUTPUT=${identity}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/identity.cmake"
  COMMENT "Hashing the compiler's sources")
target_sources(weft_device PRIVATE "${identity}")

weft_embed(weft_device weft::detail::device_kernels "${CMAKE_CURRENT_SOURCE_DIR}/*.wgsl")
weft_embed(weft_device weft::detail::plain_kernels "${CMAKE_CURRENT_SOURCE_DIR}/plain/*.wgsl")
