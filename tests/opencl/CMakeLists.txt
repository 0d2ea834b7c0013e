if(NOT TARGET weft_backends_opencl)
  return()
endif()
# This also shows that the device layer links without arrays, jobs or graphics.
weft_tests(opencl weft_device)
target_include_directories(opencl_tests SYSTEM PRIVATE "${WEFT_OPENCL_INCLUDE}")

# PoCL takes a fifth of a second over the least kernel, and as long again to optimise most. So here
# it runs a share of the suite and of the array tests, unoptimised; scripts/full/opencl has all.
if(NOT TARGET weft_program OR CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  return()
endif()
set(pocl POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable
         "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/pocl")
foreach(group kernel device)
  add_test(NAME opencl_${group}_cases COMMAND weft_program conform ${group}/ --device opencl)
  weft_test_settings(opencl_${group}_cases ${pocl})
  set_tests_properties(opencl_${group}_cases PROPERTIES SKIP_RETURN_CODE 3)
endforeach()
add_test(NAME opencl_arrays COMMAND array_tests "--gtest_filter=*/opencl"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
weft_test_settings(opencl_arrays ${pocl} WEFT_TEST_DEVICE=opencl GTEST_TOTAL_SHARDS=4
                   GTEST_SHARD_INDEX=1)
set_tests_properties(opencl_arrays PROPERTIES ENVIRONMENT_MODIFICATION WEFT_FULL_TESTS=unset:)
