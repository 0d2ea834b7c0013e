find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# LeakSanitizer guesses the size of a loaded library's thread-local block, and crashes when wrong.
string(JOIN : leak_options "LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.supp"
       print_suppressions=0 intercept_tls_get_addr=0)

# weft_test_settings(TEST [NAME=VALUE...]) gives a CTest entry the environment that all share, and
# makes any message from Vulkan's validation layer a failure.
function(weft_test_settings name)
  set(environment RC_PARAMS=seed=1 "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache"
                  WEFT_VULKAN_VALIDATE=1 "${leak_options}" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}"
                                          FAIL_REGULAR_EXPRESSION "Vulkan validation: ")
endfunction()

# weft_tests(NAME [LIBRARY...]) builds the sources of the calling folder, and of those under it,
# as the test program build/tests/NAME_tests.
function(weft_tests name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  add_executable(${name}_tests ${files})
  weft_configure(${name}_tests)
  target_include_directories(${name}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  set_target_properties(${name}_tests PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  if(NOT MSVC)
    # Test bodies run once: optimising them costs more than it saves. The precompiled headers are
    # those of a library, so they fit only position-independent code.
    weft_precompile(${name}_tests tests -O0 -fPIC)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  weft_test_settings(${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(folder IN LISTS folders)
  get_filename_component(folder "${folder}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
