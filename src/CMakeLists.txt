# The layers, lowest first.
foreach(layer base compiler interpreter hal backends device array)
  add_subdirectory(${layer})
endforeach()

add_library(weft INTERFACE)
add_library(weft::weft ALIAS weft)
target_link_libraries(weft INTERFACE weft_array)
