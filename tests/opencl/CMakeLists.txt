if(NOT TARGET weft_backends_opencl)
  return()
endif()
# This also shows that the device layer links without arrays, jobs or graphics.
weft_tests(opencl weft_device)
target_include_directories(opencl_tests SYSTEM PRIVATE "${WEFT_OPENCL_INCLUDE}")
