weft_layer(array ON jobs)
weft_embed(weft_array weft::arrays::kernel_files "${CMAKE_CURRENT_SOURCE_DIR}/kernels/*.wgsl"
           "${CMAKE_CURRENT_SOURCE_DIR}/kernels/*/*.wgsl")
find_package(ZLIB REQUIRED)
target_link_libraries(weft_array PRIVATE ZLIB::ZLIB)
# At -O2, g++ vectorises no loop whose length it does not know.
set_source_files_properties(sort/highway.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic;-funswitch-loops>")
