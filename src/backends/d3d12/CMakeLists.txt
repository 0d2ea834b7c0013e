weft_layer(backends/d3d12 ON hal)
weft_embed(weft_backends_d3d12 weft::d3d12::driver_kernels "${CMAKE_CURRENT_SOURCE_DIR}/*.wgsl")
