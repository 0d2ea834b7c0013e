weft_layer(compiler ON base)
target_include_directories(weft_compiler SYSTEM PRIVATE
  $<TARGET_PROPERTY:SPIRV-Headers::SPIRV-Headers,INTERFACE_INCLUDE_DIRECTORIES>)
weft_embed(weft_compiler weft::emit::cuda_prelude_files "${CMAKE_CURRENT_SOURCE_DIR}/emit/cuda/prelude/*.cuh")
weft_embed(weft_compiler weft::math::library_files "${CMAKE_CURRENT_SOURCE_DIR}/math/*.wgsl")
