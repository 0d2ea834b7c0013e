weft_tests(frames weft)
target_sources(frames_tests PRIVATE ../device/fake_device.cpp)

find_package(X11 QUIET)
if(TARGET X11::X11 AND TARGET X11::xcb)
  target_link_libraries(frames_tests PRIVATE X11::X11 X11::xcb)
  set_property(SOURCE window_test.cpp PROPERTY COMPILE_DEFINITIONS WEFT_HAS_X11=1)
endif()
