# The package `weft`, laid out under this folder's build folder so that it can be imported there.
# pip installs it as the component "python".

if(WEFT_PYTHON AND NOT SKBUILD)
  set(Python_EXECUTABLE "${WEFT_PYTHON}")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package "${CMAKE_CURRENT_BINARY_DIR}/weft")
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(weft_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS ${sources})
weft_configure(weft_python)
set_source_files_properties(bindings/module.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_python PRIVATE weft_array)
set_target_properties(weft_python PROPERTIES OUTPUT_NAME _core
                                             LIBRARY_OUTPUT_DIRECTORY "${package}")
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # Other modules in the process may have their own glslang or SPIRV-Tools.
  target_link_options(weft_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/weft"
     weft/*.py weft/*.pyi weft/py.typed)
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/weft/${file}" "${package}/${file}"
       SYMBOLIC COPY_ON_ERROR)
endforeach()

if(SKBUILD)
  install(TARGETS weft_python LIBRARY DESTINATION weft COMPONENT python)
  add_custom_target(weft_wheel DEPENDS weft_python)
  if(WEFT_LLVM AND WEFT_LLVM_INCLUDE)
    include(llvm.cmake)
  endif()
endif()
