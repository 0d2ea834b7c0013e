if(NOT TARGET weft_backends_opencl)
  return()
endif()
# This also shows that the device layer links without arrays, jobs or graphics.
weft_tests(opencl weft_device)
target_include_directories(opencl_tests SYSTEM PRIVATE "${WEFT_OPENCL_INCLUDE}")

if(NOT TARGET weft_program OR CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  return()
endif()
set(pocl "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/pocl")
add_test(NAME opencl_conform COMMAND weft_program conform --device opencl)
weft_test_settings(opencl_conform ${pocl})
set_tests_properties(opencl_conform PROPERTIES SKIP_RETURN_CODE 3 COST 2)

add_test(NAME opencl_devices COMMAND device_tests "--gtest_filter=*/opencl")
weft_test_settings(opencl_devices ${pocl} WEFT_TEST_DEVICE=opencl)

# Most of PoCL's time goes to optimising. The suite above cannot do without that, since PoCL 3.1
# then misplaces the views of textures.
add_test(NAME opencl_arrays COMMAND array_tests "--gtest_filter=*/opencl"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
weft_test_settings(opencl_arrays ${pocl} POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable
                   WEFT_TEST_DEVICE=opencl)
set_tests_properties(opencl_arrays PROPERTIES ENVIRONMENT_MODIFICATION WEFT_FULL_TESTS=unset: COST 1)
