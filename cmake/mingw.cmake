# A toolchain file that builds Weft for 64-bit Windows on Linux: `cmake --preset mingw`.
# On Debian it needs g++-mingw-w64-x86-64-posix and libz-mingw-w64-dev.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
# The program then needs no library of MinGW's. Its stack is as large as a Linux thread's.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--stack,8388608")
set(ZLIB_LIBRARY /usr/x86_64-w64-mingw32/lib/libz.a CACHE FILEPATH "zlib for Windows")

# Libraries that are only headers serve any system. They are linked into a root of their own, so
# that the compiler sees none of the other headers of /usr/include.
set(weft_root "${CMAKE_BINARY_DIR}/host-headers")
file(MAKE_DIRECTORY "${weft_root}/include")
foreach(name CLI fmt nlohmann spirv vk_video vulkan xxhash.h)
  if(EXISTS "/usr/include/${name}")
    file(CREATE_LINK "/usr/include/${name}" "${weft_root}/include/${name}" SYMBOLIC)
  endif()
endforeach()
foreach(name CLI11 fmt nlohmann_json SPIRV-Headers)
  file(CONFIGURE OUTPUT "${weft_root}/share/${name}/${name}Config.cmake" @ONLY CONTENT [[
if(NOT TARGET @name@::@name@)
  add_library(@name@::@name@ INTERFACE IMPORTED)
  target_include_directories(@name@::@name@ INTERFACE "@weft_root@/include")
endif()
]])
endforeach()

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32 "${weft_root}")
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
