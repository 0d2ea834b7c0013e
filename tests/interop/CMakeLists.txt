weft_tests(interop weft)

# The tests of each optional header need the library that it serves, and say so if it is absent.
find_package(Eigen3 3.4 QUIET NO_MODULE)
find_path(WEFT_DLPACK_INCLUDE dlpack/dlpack.h HINTS "${WEFT_INTEROP_PREFIX}/include")
find_path(WEFT_MDSPAN_INCLUDE experimental/mdspan HINTS "${WEFT_INTEROP_PREFIX}/include")
if(TARGET Eigen3::Eigen)
  target_link_libraries(interop_tests PRIVATE Eigen3::Eigen)
endif()
foreach(folder IN ITEMS "${WEFT_DLPACK_INCLUDE}" "${WEFT_MDSPAN_INCLUDE}")
  if(folder)
    target_include_directories(interop_tests SYSTEM PRIVATE "${folder}")
  endif()
endforeach()
set_source_files_properties(streams_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_WITH_CUDA=$<BOOL:${WEFT_CUDA}>)
