# The target weft_shared: every layer as one libweft.so, which exports the public API alone. It is
# linked from the objects of the static layers, so nothing is compiled twice.
set(abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(weft_shared SHARED)
set_target_properties(weft_shared PROPERTIES
  OUTPUT_NAME weft EXPORT_NAME weft LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  VERSION ${PROJECT_VERSION} SOVERSION ${abi})
target_compile_features(weft_shared INTERFACE cxx_std_20)
target_include_directories(weft_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(weft_shared PRIVATE weft)

# src/spirv_module/exports.hpp says why there is a module.
set(in_module "^$")
if(WEFT_SPIRV_TOOLS)
  set(in_module "/foreign/(tools|glsl)\\.cpp")
  set(source "${PROJECT_SOURCE_DIR}/src/spirv_module")
  set(WEFT_MODULE_FOLDER weft-${PROJECT_VERSION})
  add_library(weft_spirv_module MODULE "${source}/exports.cpp")
  weft_configure(weft_spirv_module)
  set_target_properties(weft_spirv_module PROPERTIES PREFIX "" OUTPUT_NAME spirv
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/${WEFT_MODULE_FOLDER}")
  target_link_libraries(weft_spirv_module PRIVATE weft_compiler)
  target_link_options(weft_spirv_module PRIVATE "LINKER:--version-script=${source}/exports.map"
                                                LINKER:--gc-sections LINKER:--no-undefined)

  add_library(weft_spirv_imports OBJECT "${source}/imports.cpp")
  weft_configure(weft_spirv_imports)
  target_compile_definitions(weft_spirv_imports PRIVATE
    WEFT_LIBRARY_NAME="libweft.so.${abi}" WEFT_MODULE_PATH="${WEFT_MODULE_FOLDER}/spirv.so")
  target_sources(weft_shared PRIVATE $<TARGET_OBJECTS:weft_spirv_imports>)
  add_dependencies(weft_shared weft_spirv_module)
endif()

get_target_property(tops weft INTERFACE_LINK_LIBRARIES)
set(layers "")
foreach(top IN LISTS tops)
  get_target_property(visible ${top} WEFT_VISIBLE_LAYERS)
  list(APPEND layers ${visible})
endforeach()
list(REMOVE_DUPLICATES layers)
list(TRANSFORM layers REPLACE "/" "_")
list(TRANSFORM layers PREPEND weft_)
set(archives "")
foreach(layer IN LISTS layers)
  if(TARGET ${layer})
    target_sources(weft_shared PRIVATE "$<FILTER:$<TARGET_OBJECTS:${layer}>,EXCLUDE,${in_module}>")
    list(APPEND archives $<TARGET_FILE:${layer}>)
  endif()
endforeach()

file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/weft/*")
set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
set(script "${CMAKE_CURRENT_LIST_DIR}/list_exports.cmake")
add_custom_command(OUTPUT "${exports}" DEPENDS ${archives} ${headers} "${script}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DARCHIVES=${archives}" "-DHEADERS=${headers}"
          "-DOUTPUT=${exports}" -P "${script}"
  COMMENT "Listing the symbols of the public API")
target_sources(weft_shared PRIVATE "${exports}")
set_property(TARGET weft_shared APPEND PROPERTY LINK_DEPENDS "${exports}")
# A driver's threads, and Weft's own, outlive a dlclose.
target_link_options(weft_shared PRIVATE "LINKER:--version-script=${exports}" LINKER:--gc-sections
                                        LINKER:--no-undefined LINKER:-z,nodelete)
