# libweft-llvm.so: the part of LLVM that the cpu device calls, for this processor family alone. It
# is a fraction of libLLVM, and needs none of the libraries that that does.

find_program(WEFT_LLVM_CONFIG llvm-config PATHS "${WEFT_LLVM_INCLUDE}/../bin" NO_DEFAULT_PATH)
execute_process(COMMAND "${WEFT_LLVM_CONFIG}" --link-static --libfiles native irreader passes
                OUTPUT_VARIABLE archives RESULT_VARIABLE failed ERROR_QUIET)
if(failed OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  message(WARNING "LLVM's static libraries were not found. The wheel's cpu device will be fast "
                  "only where libLLVM.so.19.1 is installed.")
  return()
endif()
separate_arguments(archives UNIX_COMMAND "${archives}")

# The back end's own list of functions says what to keep.
set(caller "${PROJECT_SOURCE_DIR}/src/backends/cpu/api.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${caller}")
file(READ "${caller}" text)
string(REGEX MATCHALL " X\\([A-Za-z]+\\)" symbols "${text}")
list(TRANSFORM symbols REPLACE " X\\((.*)\\)" "LLVM\\1")
set(family X86)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(family AArch64)
endif()
foreach(part TargetInfo Target TargetMC AsmPrinter)
  list(APPEND symbols LLVMInitialize${family}${part})
endforeach()

set(exports "${CMAKE_CURRENT_BINARY_DIR}/llvm.map")
set(empty "${CMAKE_CURRENT_BINARY_DIR}/llvm.cpp")
file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: ${symbols}; local: *; };\n")
file(CONFIGURE OUTPUT "${empty}" CONTENT "")
list(TRANSFORM symbols PREPEND LINKER:-u, OUTPUT_VARIABLE wanted)

add_library(weft_llvm MODULE "${empty}")
set_target_properties(weft_llvm PROPERTIES OUTPUT_NAME weft-llvm)
find_package(ZLIB REQUIRED)
find_library(WEFT_ZSTD NAMES libzstd.a zstd libzstd.so.1)
target_link_libraries(weft_llvm PRIVATE ${archives} ZLIB::ZLIB $<$<BOOL:${WEFT_ZSTD}>:${WEFT_ZSTD}>
                                        Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(weft_llvm PRIVATE ${wanted} "LINKER:--version-script=${exports}"
                                      LINKER:--gc-sections,--as-needed,--no-undefined,-s)
add_dependencies(weft_wheel weft_llvm)
install(TARGETS weft_llvm LIBRARY DESTINATION weft COMPONENT python)
find_file(WEFT_LLVM_LICENSE NAMES LICENSE.TXT copyright NO_DEFAULT_PATH
          PATHS "${WEFT_LLVM_INCLUDE}/llvm/Support" /usr/share/doc/llvm-19-dev)
if(WEFT_LLVM_LICENSE)
  install(FILES "${WEFT_LLVM_LICENSE}" DESTINATION weft RENAME libweft-llvm.license
          COMPONENT python)
endif()
