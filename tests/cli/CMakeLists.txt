if(NOT TARGET weft_program)
  return()
endif()

find_program(WEFT_PYTHON python3 DOC "A Python with pytest and NumPy, for the command's tests")
execute_process(COMMAND "${WEFT_PYTHON}" -c "import numpy, pytest"
                RESULT_VARIABLE unusable OUTPUT_QUIET ERROR_QUIET)
if(unusable)
  message(WARNING "The command's tests are disabled: WEFT_PYTHON lacks pytest or NumPy")
  add_test(NAME cli COMMAND "${WEFT_PYTHON}")
  set_tests_properties(cli PROPERTIES DISABLED TRUE)
  return()
endif()

# One entry for each file, so that CTest runs them side by side.
file(GLOB files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/test_*.py")
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli_\\1" name "${file}")
  add_test(NAME ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${WEFT_PYTHON}" -m pytest -q -rpfEs --color=no -p no:cacheprovider "${file}")
  set(environment "WEFT_PROGRAM=$<TARGET_FILE:weft_program>"
                  "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" "${leak_options}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
