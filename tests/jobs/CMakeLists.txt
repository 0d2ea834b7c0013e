weft_tests(jobs weft_jobs)

option(WEFT_THREAD_SANITIZER "Also build the executor's tests under ThreadSanitizer" OFF)
if(NOT WEFT_THREAD_SANITIZER)
  return()
endif()

# Only the code that threads share is instrumented. These objects take the place of the libraries'.
set(src "${PROJECT_SOURCE_DIR}/src")
file(GLOB shared CONFIGURE_DEPENDS "${src}/jobs/*.cpp")
foreach(name block borrow buffer call device kernel_state pool queue streaming transfer)
  list(APPEND shared "${src}/device/${name}.cpp")
endforeach()
add_executable(jobs_threads_tests executor_test.cpp ${shared} "${src}/base/threads.cpp")
weft_configure(jobs_threads_tests)
target_include_directories(jobs_threads_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(jobs_threads_tests PRIVATE -O0 -g1 -fsanitize=thread)
target_link_options(jobs_threads_tests PRIVATE -fsanitize=thread)
target_link_libraries(jobs_threads_tests PRIVATE weft_jobs GTest::gmock GTest::gtest_main)
set_target_properties(jobs_threads_tests PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# Older sanitizers cannot start where addresses are very random.
execute_process(COMMAND setarch -R true RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
set(launcher setarch -R)
if(refused)
  set(launcher "")
endif()
# Drivers have threads of their own, and are not instrumented.
add_test(NAME jobs_threads COMMAND ${launcher} $<TARGET_FILE:jobs_threads_tests>
                                   "--gtest_filter=-*/cuda:*/vulkan")
weft_test_settings(jobs_threads WEFT_DEVICE=check)
