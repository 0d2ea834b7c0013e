add_subdirectory(check)
if(WEFT_CUDA)
  add_subdirectory(cuda)
endif()
