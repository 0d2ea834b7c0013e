weft_layer(compiler ON base)
weft_embed(weft_compiler weft::emit::cuda_prelude_files "${CMAKE_CURRENT_SOURCE_DIR}/emit/cuda/prelude/*.cuh")
