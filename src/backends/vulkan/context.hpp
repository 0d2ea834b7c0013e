#pragma once

#include <vector>

#include "backends/vulkan/adapter.hpp"

namespace weft::vulkan {

/// An open device, which lasts as long as the process.
struct Context {
  Context(const Instance& owner, Adapter described);

  Instance instance;
  Adapter adapter;
  Api api;
  VkPipelineLayout layout = VK_NULL_HANDLE;  ///< Of most kernels: push constants alone.
  std::vector<VkQueue> queues;               ///< One, or two where the family has them.
};

}  // namespace weft::vulkan
