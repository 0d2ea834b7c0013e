# find_package(weft) gives the library weft::weft, the program weft::command and weft_add_shaders.
include("${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/shaders.cmake")
