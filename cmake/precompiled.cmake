# Parsing the standard library and GoogleTest is a third of a build with g++, so each is parsed once.
# Sources still include all that they use: clang-tidy reads them without these headers.

set(weft_precompiled_library
    <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <cstddef> <cstdint> <cstdlib>
    <cstring> <deque> <functional> <future> <limits> <list> <map> <memory> <mutex> <numeric>
    <optional> <set> <span> <string> <string_view> <tuple> <unordered_map> <unordered_set>
    <utility> <variant> <vector>)
set(weft_precompiled_tests ${weft_precompiled_library} <random> <gmock/gmock.h>)

# weft_precompile(TARGET library|tests [OPTION...]) gives TARGET that set of headers, and the
# compiler's OPTIONs, which must be the same for all users of the set.
function(weft_precompile target set)
  target_compile_options(${target} PRIVATE ${ARGN})
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  set(owner weft_precompiled_${set})
  if(NOT TARGET ${owner})
    set(empty "${PROJECT_BINARY_DIR}/${owner}.cpp")
    file(CONFIGURE OUTPUT "${empty}" CONTENT "")
    add_library(${owner} OBJECT EXCLUDE_FROM_ALL "${empty}")
    weft_configure(${owner})
    target_compile_options(${owner} PRIVATE ${ARGN})
    target_precompile_headers(${owner} PRIVATE ${weft_precompiled_${set}})
    if(set STREQUAL "tests")
      target_link_libraries(${owner} PRIVATE GTest::gmock)
    endif()
  endif()
  target_precompile_headers(${target} REUSE_FROM ${owner})
  # Where a file's options differ, g++ reads the headers as text, which is only slower.
  target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
endfunction()
