# Compiler settings shared by everything in the project.
function(weft_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                       PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(${target} SYSTEM PRIVATE
                             $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  if(NOT MSVC)
    # Without contraction the interpreter gives the same bits on every host.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                           -ffp-contract=off $<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Position-independent code may then inline, and the linker may drop what nothing calls.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition -ffunction-sections
                                             -fdata-sections)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 reports overlap in `"literal" + std::string`, where there is none, and
    # overflow in assigning a literal. Moving a std::variant looks to it like reading unset memory.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow
                                             -Wno-error=maybe-uninitialized)
  endif()
endfunction()

# weft_layer(FOLDER [ON FOLDER...]) builds every source under src/FOLDER as the library
# weft_FOLDER (with "/" as "_"). The build fails if a file includes a layer that is not named
# after ON, directly or through those that are. Layers after IF_BUILT may be left out of the build.
function(weft_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ON;IF_BUILT")
  string(REPLACE "/" "_" target "weft_${folder}")
  set(root "${PROJECT_SOURCE_DIR}/src/${folder}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${root}/*.cpp" "${root}/*.hpp")
  add_library(${target} STATIC ${files})
  weft_configure(${target})
  weft_precompile(${target} library)

  set(visible ${folder} ${layer_IF_BUILT})
  foreach(below IN LISTS layer_ON layer_IF_BUILT)
    string(REPLACE "/" "_" below "weft_${below}")
    if(NOT TARGET ${below} AND layer_IF_BUILT)
      continue()
    endif()
    target_link_libraries(${target} PUBLIC ${below})
    get_target_property(inherited ${below} WEFT_VISIBLE_LAYERS)
    list(APPEND visible ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES WEFT_VISIBLE_LAYERS "${visible}")

  list(JOIN visible "," allowed)
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.includes")
  add_custom_command(OUTPUT "${stamp}" DEPENDS ${files} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DALLOWED=${allowed}" "-DSTAMP=${stamp}"
            -P "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake"
    COMMENT "Checking the includes of src/${folder}")
  target_sources(${target} PRIVATE "${stamp}")
endfunction()
