find_path(WEFT_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include")
if(NOT WEFT_VULKAN_INCLUDE)
  message(FATAL_ERROR "Install Vulkan's headers (libvulkan-dev), or set -DWEFT_VULKAN=OFF")
endif()
weft_layer(backends/vulkan ON hal)
target_include_directories(weft_backends_vulkan SYSTEM PUBLIC "${WEFT_VULKAN_INCLUDE}")
target_include_directories(weft_backends_vulkan SYSTEM PRIVATE
  $<TARGET_PROPERTY:SPIRV-Headers::SPIRV-Headers,INTERFACE_INCLUDE_DIRECTORIES>)
weft_embed(weft_backends_vulkan weft::vulkan::driver_kernels "${CMAKE_CURRENT_SOURCE_DIR}/*.wgsl")
