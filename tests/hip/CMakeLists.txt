if(NOT WEFT_HIP OR NOT TARGET weft_command)
  return()
endif()
weft_tests(hip weft_command)

# Weft's own declarations of the runtime are held against AMD's, where those are installed.
find_path(WEFT_HIP_HEADERS hip/hip_runtime_api.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(WEFT_HIP_HEADERS)
  target_include_directories(hip_tests SYSTEM PRIVATE "${WEFT_HIP_HEADERS}")
  set_source_files_properties(headers_test.cpp PROPERTIES COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__)
endif()
set_source_files_properties(wavefronts_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-unknown-pragmas)
