if(NOT TARGET weft_program OR NOT WEFT_GLSLANG_LIBRARIES)
  return()
endif()
weft_tests(languages weft)
set(targets spirv cuda)
if(WEFT_CUDA AND WEFT_CUDA_HEADERS)
  list(APPEND targets sm_90)
endif()
weft_add_shaders(languages_tests FILES shaders/layout.wgsl OVERRIDES bias=100 TARGETS ${targets})
weft_add_shaders(languages_tests FILES shaders/scale.zsl shaders/scale.comp NAMESPACE built::in
                 TARGETS spirv)
if(WEFT_CUDA)
  target_sources(languages_tests PRIVATE ../backends/fake_cuda.cpp)
endif()

# Builds a small project of its own, with the command that is already there.
add_test(NAME shader_build COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=$<TARGET_FILE:weft_program>"
         "-DGENERATOR=${CMAKE_GENERATOR}" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/shader build"
         -P "${CMAKE_CURRENT_SOURCE_DIR}/shader_build.cmake")
if(TARGET example_shaders)
  add_test(NAME shader_example COMMAND example_shaders)
  weft_test_settings(shader_example)
  set_tests_properties(shader_example PROPERTIES PASS_REGULAR_EXPRESSION "is at 5\\.04[0-9]* m")
endif()
set_source_files_properties(arguments_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_WITH_CUDA=$<BOOL:${WEFT_CUDA}>)
