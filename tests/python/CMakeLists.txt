if(NOT TARGET weft_python)
  return()
endif()

# One entry for each file, so that CTest runs them side by side.
file(GLOB files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/test_*.py")
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "python_\\1" name "${file}")
  add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
           COMMAND "${WEFT_PYTHON}" -m pytest -q -rpfEs --color=no -p no:cacheprovider "${file}")
  weft_test_settings(${name} "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endforeach()
