weft_layer(base)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(weft_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(weft_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
