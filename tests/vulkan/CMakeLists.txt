if(NOT WEFT_VULKAN)
  return()
endif()
weft_tests(vulkan weft ${CMAKE_DL_LIBS})
find_path(WEFT_WAYLAND_INCLUDE wayland-server.h)
find_library(WEFT_WAYLAND_CLIENT wayland-client)
find_library(WEFT_WAYLAND_SERVER wayland-server)
if(WEFT_WAYLAND_INCLUDE AND WEFT_WAYLAND_CLIENT AND WEFT_WAYLAND_SERVER)
  target_include_directories(vulkan_tests SYSTEM PRIVATE "${WEFT_WAYLAND_INCLUDE}")
  target_link_libraries(vulkan_tests PRIVATE "${WEFT_WAYLAND_CLIENT}" "${WEFT_WAYLAND_SERVER}")
  set_property(SOURCE wayland_test.cpp PROPERTY COMPILE_DEFINITIONS WEFT_HAS_WAYLAND=1)
endif()

# lavapipe's subgroups have one lane for each 32 bits of this width.
if(TARGET weft_program)
  foreach(lanes 4 8 16)
    math(EXPR bits "32 * ${lanes}")
    add_test(NAME vulkan_subgroups_of_${lanes}
             COMMAND weft_program conform kernel/subgroup --device vulkan)
    weft_test_settings(vulkan_subgroups_of_${lanes} LP_NATIVE_VECTOR_WIDTH=${bits})
    set_tests_properties(vulkan_subgroups_of_${lanes} PROPERTIES SKIP_RETURN_CODE 3)
  endforeach()
  # At 16 lanes, lavapipe takes minutes to compile these.
  add_test(NAME vulkan_matrices_of_4_lanes
           COMMAND weft_program conform kernel/cooperative --device vulkan)
  weft_test_settings(vulkan_matrices_of_4_lanes LP_NATIVE_VECTOR_WIDTH=128)
  set_tests_properties(vulkan_matrices_of_4_lanes PROPERTIES SKIP_RETURN_CODE 3)
endif()
