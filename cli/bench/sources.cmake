weft_embed(weft_command weft::benchmark::kernel_files "${PROJECT_SOURCE_DIR}/bench/kernels/*.wgsl")

# The CUDA C++ peers are built only on request, and nothing links them.
find_program(WEFT_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
set(WEFT_PEER_ARCH sm_90 CACHE STRING "The GPU that the CUDA peers are built for, or native")
if(WEFT_NVCC)
  set(peers "${PROJECT_SOURCE_DIR}/bench/peers")
  add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/cuda_peer" VERBATIM
    DEPENDS "${peers}/cuda_peer.cu" "${peers}/cuda_kernels.cuh"
    COMMAND "${WEFT_NVCC}" -O3 -std=c++17 -arch=${WEFT_PEER_ARCH} "${peers}/cuda_peer.cu"
            -o "${PROJECT_BINARY_DIR}/cuda_peer")
  add_custom_target(weft_cuda_peer DEPENDS "${PROJECT_BINARY_DIR}/cuda_peer")
endif()
