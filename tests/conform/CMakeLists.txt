if(NOT TARGET weft_command)
  return()
endif()

weft_tests(conform weft_command SPIRV-Tools-static)
add_dependencies(conform_tests weft_program)
target_compile_definitions(conform_tests PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft_program>"
                                                 WEFT_HAS_CUDA=$<BOOL:${WEFT_CUDA}>)
