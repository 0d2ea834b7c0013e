weft_layer(backends/cpu ON backends/check)

# LLVM is never linked. Its C headers give the types, and its library is opened at run time.
if(WEFT_LLVM)
  find_path(WEFT_LLVM_INCLUDE llvm-c/Transforms/PassBuilder.h NO_DEFAULT_PATH
            PATHS "${LLVM_ROOT}/include" /usr/lib/llvm-19/include /usr/lib64/llvm19/include)
  if(NOT WEFT_LLVM_INCLUDE)
    message(WARNING "Without LLVM 19 (llvm-19-dev, or -DLLVM_ROOT=...), the cpu device is a slow "
                    "interpreter. -DWEFT_LLVM=OFF asks for that.")
  endif()
endif()
if(WEFT_LLVM AND WEFT_LLVM_INCLUDE)
  get_filename_component(library "${WEFT_LLVM_INCLUDE}/../lib/libLLVM-19.so" REALPATH)
  target_include_directories(weft_backends_cpu SYSTEM PRIVATE "${WEFT_LLVM_INCLUDE}")
  set_source_files_properties(api.cpp PROPERTIES COMPILE_DEFINITIONS
                              "WEFT_LLVM_PATH=\"${library}\"")
endif()
