if(NOT WEFT_VULKAN)
  return()
endif()
weft_tests(vulkan weft ${CMAKE_DL_LIBS})
