weft_layer(array ON device)
weft_embed(weft_array weft::arrays::kernel_files "${CMAKE_CURRENT_SOURCE_DIR}/kernels/*.wgsl"
           "${CMAKE_CURRENT_SOURCE_DIR}/kernels/*/*.wgsl")
