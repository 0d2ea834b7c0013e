find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but main() is a library, so that tests can link it.
file(GLOB_RECURSE files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
list(REMOVE_ITEM files "${CMAKE_CURRENT_SOURCE_DIR}/main.cpp")
add_library(weft_command STATIC ${files})
weft_configure(weft_command)
weft_precompile(weft_command library)
target_include_directories(weft_command PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(weft_command PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_command PUBLIC weft PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

# The static library is preferred, so that the command starts on a machine without libpng.
find_package(PNG QUIET)
if(PNG_FOUND)
  find_library(WEFT_PNG_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}png${CMAKE_STATIC_LIBRARY_SUFFIX})
  target_link_libraries(weft_command PRIVATE
                        "$<IF:$<BOOL:${WEFT_PNG_LIBRARY}>,${WEFT_PNG_LIBRARY},PNG::PNG>" ZLIB::ZLIB)
  set_source_files_properties(png.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_WITH_PNG=1)
  target_include_directories(weft_command SYSTEM PRIVATE ${PNG_INCLUDE_DIRS})
else()
  message(WARNING "The command will refuse PNG files: install libpng (libpng-dev)")
endif()

include("${CMAKE_CURRENT_SOURCE_DIR}/conform/sources.cmake")
include("${CMAKE_CURRENT_SOURCE_DIR}/bench/sources.cmake")

add_executable(weft_program main.cpp)
add_executable(weft::command ALIAS weft_program)
weft_configure(weft_program)
target_link_libraries(weft_program PRIVATE weft_command)
set_target_properties(weft_program PROPERTIES
                      OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
