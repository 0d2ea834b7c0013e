find_package(glfw3 3.3 QUIET)
find_package(PNG QUIET)
if(NOT glfw3_FOUND OR NOT PNG_FOUND)
  message(STATUS "The graphics examples are left out: they need GLFW and libpng")
  return()
endif()

add_library(weft_demo STATIC demo.cpp window.cpp)
weft_configure(weft_demo)
target_link_libraries(weft_demo PUBLIC weft::weft PRIVATE glfw PNG::PNG ${CMAKE_DL_LIBS}
                      $<$<PLATFORM_ID:Darwin>:objc>)

get_target_property(glfw_type glfw TYPE)
foreach(name cube particles bunnymark)
  add_executable(example_${name} ${name}.cpp)
  weft_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE weft_demo)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
  if(glfw_type STREQUAL "STATIC_LIBRARY")
    # window.cpp looks up GLFW's functions by name.
    set_target_properties(example_${name} PROPERTIES ENABLE_EXPORTS ON)
  endif()
  add_dependencies(weft_examples example_${name})
endforeach()
