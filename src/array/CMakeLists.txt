weft_layer(array ON jobs)
weft_embed(weft_array weft::arrays::kernel_files "${CMAKE_CURRENT_SOURCE_DIR}/kernels/*.wgsl"
           "${CMAKE_CURRENT_SOURCE_DIR}/kernels/*/*.wgsl")
find_package(ZLIB REQUIRED)
target_link_libraries(weft_array PRIVATE ZLIB::ZLIB)
