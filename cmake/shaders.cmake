# weft_add_shaders(TARGET FILES file... [TARGETS spirv cuda sm_90...] [NAMESPACE name]
#                  [OVERRIDES NAME=VALUE...] [DEFINES NAME[=VALUE]...])
# compiles each WGSL, ZSL, GLSL or SPIR-V file as part of TARGET's build, which an error in one
# fails. For blur.wgsl, TARGET can then include "blur.wgsl.hpp", which defines the weft::Shader
# NAMESPACE::blur_wgsl::shader and the structures of its variables. See docs/languages.md.
set(WEFT_SHADER_COMPILER "" CACHE FILEPATH
    "A weft command for weft_add_shaders to run, in place of the one that is built")
if(NOT TARGET weft_shader_headers)
  add_custom_target(weft_shader_headers)
endif()

function(weft_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" NAMESPACE "FILES;TARGETS;OVERRIDES;DEFINES")
  if(given_UNPARSED_ARGUMENTS OR NOT given_FILES)
    message(FATAL_ERROR "weft_add_shaders takes a target, and then FILES and the files")
  endif()
  if(WEFT_SHADER_COMPILER)
    set(compiler "${WEFT_SHADER_COMPILER}")
  elseif(TARGET weft::command)
    set(compiler weft::command)
  else()
    message(FATAL_ERROR "weft_add_shaders needs WEFT_BUILD_COMMAND or WEFT_SHADER_COMPILER")
  endif()

  set(options ${given_OVERRIDES})
  foreach(name IN LISTS given_TARGETS)
    list(APPEND options --to ${name})
  endforeach()
  foreach(define IN LISTS given_DEFINES)
    list(APPEND options --define "${define}")
  endforeach()
  if(given_NAMESPACE)
    list(APPEND options --namespace "${given_NAMESPACE}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")
  file(MAKE_DIRECTORY "${folder}")
  set(headers "")
  foreach(file IN LISTS given_FILES)
    get_filename_component(file "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME)
    set(header "${folder}/${name}.hpp")
    add_custom_command(OUTPUT "${header}" DEPENDS "${file}" "${compiler}" DEPFILE "${header}.d"
      COMMAND "${compiler}" embed "${file}" ${options} -o "${header}" --depfile "${header}.d"
      COMMENT "Compiling the shader ${name}" VERBATIM)
    list(APPEND headers "${header}")
  endforeach()

  # One target owns the commands, so that no two run at once, wherever TARGET was defined.
  string(MD5 call "${headers}")
  string(SUBSTRING "${call}" 0 8 call)
  add_custom_target(${target}_shaders_${call} DEPENDS ${headers})
  add_dependencies(${target} ${target}_shaders_${call})
  add_dependencies(weft_shader_headers ${target}_shaders_${call})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
