weft_layer(graphics ON device)
weft_embed(weft_graphics weft::detail::pass_kernels "${CMAKE_CURRENT_SOURCE_DIR}/pass/*.wgsl")
