weft_embed(weft_command weft::benchmark::kernel_files "${PROJECT_SOURCE_DIR}/bench/kernels/*.wgsl")

# The CUDA C++ peers are built only on request, and nothing links them.
find_program(WEFT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
set(WEFT_PEER_ARCH sm_90 CACHE STRING "The GPU that the CUDA peers are built for, or native")
if(WEFT_NVCC)
  set(peers "${PROJECT_SOURCE_DIR}/bench/peers")
  add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/cuda_peer" VERBATIM
    DEPENDS "${peers}/cuda_peer.cu" "${peers}/cuda_kernels.cuh" "${peers}/cuda_harness.cuh"
            "${peers}/cub_scans.cuh"
    COMMAND "${WEFT_NVCC}" -O3 -std=c++17 -arch=${WEFT_PEER_ARCH} "${peers}/cuda_peer.cu"
            -o "${PROJECT_BINARY_DIR}/cuda_peer")
  add_custom_target(weft_cuda_peer DEPENDS "${PROJECT_BINARY_DIR}/cuda_peer")
endif()

# So are the peers of the Vulkan back end.
function(weft_vulkan_row_peer api)
  set(name ${api}_peer)
  add_executable(weft_${name} EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/bench/peers/${name}.cpp"
                 "${PROJECT_SOURCE_DIR}/bench/peers/${api}_draws.cpp")
  weft_configure(weft_${name})
  target_link_libraries(weft_${name} PRIVATE weft_command ${ARGN})
  set_target_properties(weft_${name} PROPERTIES
                        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()
set(WEFT_WGPU_NATIVE "" CACHE PATH "The folder wgpu/resources of the Python package wgpu")
if(WEFT_VULKAN)
  weft_vulkan_row_peer(vulkan)
endif()
if(WEFT_WGPU_NATIVE)
  weft_vulkan_row_peer(wgpu wgpu_native-release)
  target_include_directories(weft_wgpu_peer SYSTEM PRIVATE "${WEFT_WGPU_NATIVE}")
  target_link_directories(weft_wgpu_peer PRIVATE "${WEFT_WGPU_NATIVE}")
  set_target_properties(weft_wgpu_peer PROPERTIES BUILD_RPATH "$ORIGIN")
endif()
