# The installed package, and the manual's snippets, which run against it.
if(NOT TARGET weft_shared OR NOT TARGET weft_program OR NOT TARGET weft::mpi OR NOT WEFT_PYTHON)
  message(STATUS "The package and the manual are tested only with WEFT_INSTALL, MPI and WEFT_PYTHON")
  return()
endif()

# All the C++ of the manual is one translation unit.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(OUTPUT snippets.cpp DEPENDS ${pages} snippets.py VERBATIM
  COMMAND "${WEFT_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/snippets.py" snippets.cpp
  COMMENT "Gathering the manual's C++")
add_executable(manual_snippets "${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp")
target_compile_options(manual_snippets PRIVATE -O0)
target_link_libraries(manual_snippets PRIVATE weft::weft weft::mpi)
set_target_properties(manual_snippets PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

foreach(name chart install manual)
  add_test(NAME package_${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND "${WEFT_PYTHON}" -m pytest -q -rpfEs --color=no -p no:cacheprovider test_${name}.py)
  weft_test_settings(package_${name} "WEFT_BUILD=${PROJECT_BINARY_DIR}")
  # Two of them install from the build folder, which writes a manifest there.
  set_tests_properties(package_${name} PROPERTIES RESOURCE_LOCK install)
endforeach()
