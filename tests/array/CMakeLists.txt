if(TARGET weft_array)
  weft_tests(array weft)
endif()
