if(NOT WEFT_SPIRV_TOOLS)
  return()
endif()
weft_tests(fuzz weft SPIRV-Tools-static)
weft_test_settings(fuzz WEFT_DEVICE=check)

# For scripts/full/fuzz, which builds it with Clang.
add_executable(weft_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp seeds.cpp targets.cpp)
weft_configure(weft_fuzzer)
target_include_directories(weft_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(weft_fuzzer PRIVATE weft SPIRV-Tools-static GTest::gtest)
target_link_options(weft_fuzzer PRIVATE -fsanitize=fuzzer)
