weft_layer(base)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(weft_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(weft_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# Each system has a folder, and only its own is compiled.
if(WIN32)
  file(GLOB others CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/posix/*.cpp")
  target_link_libraries(weft_base PRIVATE shell32)
else()
  file(GLOB others CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/windows/*.cpp")
endif()
set_source_files_properties(${others} PROPERTIES HEADER_FILE_ONLY ON)
