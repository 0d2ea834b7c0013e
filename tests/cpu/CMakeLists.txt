weft_tests(cpu weft)

# The suites that run at the host's width run again at the narrowest.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()
add_test(NAME cpu_narrow_random COMMAND interpreter_tests --gtest_filter=*RandomKernelsOnDevice*/cpu)
weft_test_settings(cpu_narrow_random WEFT_CPU_TARGET=sse4)
if(TARGET weft_program)
  add_test(NAME cpu_narrow_conform COMMAND weft_program conform kernel/ --device cpu)
  weft_test_settings(cpu_narrow_conform WEFT_CPU_TARGET=sse4)
  set_tests_properties(cpu_narrow_conform PROPERTIES FAIL_REGULAR_EXPRESSION "' is interpreted")
endif()
