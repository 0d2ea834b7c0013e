# The layers, lowest first.
foreach(layer base compiler interpreter hal backends device array)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt")
    add_subdirectory(${layer})
  endif()
endforeach()

add_library(weft INTERFACE)
add_library(weft::weft ALIAS weft)
foreach(layer array device interpreter compiler base)
  if(TARGET weft_${layer})
    target_link_libraries(weft INTERFACE weft_${layer})
  endif()
endforeach()
