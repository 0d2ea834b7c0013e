if(TARGET weft_array)
  weft_tests(array weft)
  # The full tests of each take over 10 GB.
  set_tests_properties(array PROPERTIES RESOURCE_LOCK memory)
endif()
