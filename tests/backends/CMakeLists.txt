if(NOT WEFT_CUDA)
  return()
endif()
weft_tests(backends weft)

# Weft's own declarations of the driver are held against the toolkit's, where that is installed.
find_path(WEFT_CUDA_HEADERS cudaTypedefs.h
          HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(WEFT_CUDA_HEADERS)
  target_include_directories(backends_tests SYSTEM PRIVATE "${WEFT_CUDA_HEADERS}")
  target_compile_definitions(backends_tests PRIVATE
                             WEFT_CUDA_STUB="${WEFT_CUDA_HEADERS}/../lib64/stubs/libcuda.so")
endif()
