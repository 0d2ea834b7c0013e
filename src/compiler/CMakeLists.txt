weft_layer(compiler ON base)
target_include_directories(weft_compiler SYSTEM PRIVATE
  $<TARGET_PROPERTY:SPIRV-Headers::SPIRV-Headers,INTERFACE_INCLUDE_DIRECTORIES>)
if(WEFT_SPIRV_TOOLS)
  target_link_libraries(weft_compiler PRIVATE ${WEFT_GLSLANG_LIBRARIES} SPIRV-Tools-opt)
  set_source_files_properties(foreign/tools.cpp foreign/binary.cpp
                              PROPERTIES COMPILE_DEFINITIONS WEFT_WITH_SPIRV_TOOLS=1)
endif()
if(WEFT_GLSLANG_LIBRARIES)
  set_source_files_properties(foreign/glsl.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_WITH_GLSL=1)
  target_include_directories(weft_compiler SYSTEM PRIVATE "${WEFT_GLSLANG_INCLUDE}")
endif()
weft_embed(weft_compiler weft::emit::cuda_prelude_files "${CMAKE_CURRENT_SOURCE_DIR}/emit/cuda/prelude/*")
weft_embed(weft_compiler weft::emit::hlsl_prelude_files "${CMAKE_CURRENT_SOURCE_DIR}/emit/hlsl/prelude/*.hlsl")
weft_embed(weft_compiler weft::msl::prelude_files "${CMAKE_CURRENT_SOURCE_DIR}/emit/msl/prelude/*.metal")
weft_embed(weft_compiler weft::emit::opencl_prelude_files "${CMAKE_CURRENT_SOURCE_DIR}/emit/opencl/prelude/*.cl")
weft_embed(weft_compiler weft::math::library_files "${CMAKE_CURRENT_SOURCE_DIR}/math/*.wgsl")
weft_embed(weft_compiler weft::textures::library_files "${CMAKE_CURRENT_SOURCE_DIR}/textures/*.wgsl")

if(NOT MSVC)
  # glslang is built without type information, which UBSan's check of virtual calls would need.
  set_source_files_properties(foreign/glsl.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
