weft_tests(device weft)
# See ../array/CMakeLists.txt.
set_tests_properties(device PROPERTIES RESOURCE_LOCK memory)
