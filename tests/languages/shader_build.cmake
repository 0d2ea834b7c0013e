# A shader is compiled again when a file that it imports changes, and an error there fails the build.
file(REMOVE_RECURSE "${FOLDER}")
file(WRITE "${FOLDER}/CMakeLists.txt" "
  cmake_minimum_required(VERSION 3.22)
  project(user NONE)
  include(\"${CMAKE_CURRENT_LIST_DIR}/../../cmake/shaders.cmake\")
  add_library(user STATIC user.hpp)
  set_target_properties(user PROPERTIES LINKER_LANGUAGE CXX EXCLUDE_FROM_ALL TRUE)
  set(CMAKE_CXX_CREATE_STATIC_LIBRARY unused)
  weft_add_shaders(user FILES k.wgsl TARGETS cuda)")
file(WRITE "${FOLDER}/user.hpp" "")
file(WRITE "${FOLDER}/k.wgsl" "
  var<storage, read_write> x: u32;
  @compute @workgroup_size(1) fn main() { x = package::part::value; }")

function(build_with value expected_status expected_text)
  file(WRITE "${FOLDER}/part.wgsl" "const value = ${value};")
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${FOLDER}/out" --target weft_shader_headers
                  RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(status EQUAL 0)
    file(READ "${FOLDER}/out/user_shaders/k.wgsl.hpp" text)
  else()
    set(status 1)
  endif()
  if(NOT status EQUAL expected_status OR NOT text MATCHES "${expected_text}")
    message(FATAL_ERROR "With ${value}, the status is ${status}, and the text is:\n${text}")
  endif()
  # Some file systems keep times coarsely.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E sleep 0.1)
endfunction()

execute_process(COMMAND "${CMAKE_COMMAND}" -S "${FOLDER}" -B "${FOLDER}/out" -G "${GENERATOR}"
                "-DWEFT_SHADER_COMPILER=${COMPILER}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
build_with(12345 0 12345)
build_with(54321 0 54321)
build_with(nonsense 1 "part.wgsl:1:15: error")
