#include "backends/vulkan/context.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace weft::vulkan {
namespace {

VkDevice create_device(const Instance& instance, const Adapter& adapter) {
  const std::array priorities = {1.0F, 1.0F};
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = adapter.queue_family,
                                       .queueCount = std::min(adapter.queues.queueCount, 2U),
                                       .pQueuePriorities = priorities.data()};
  DeviceFeatures features = adapter.features;
  link(features, adapter.extensions);
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &features.core,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queues,
      .enabledExtensionCount = static_cast<std::uint32_t>(adapter.extensions.size()),
      .ppEnabledExtensionNames = adapter.extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(instance.vkCreateDevice(adapter.handle, &info, nullptr, &device), "open the device");
  return device;
}

}  // namespace

Context::Context(const Instance& owner, Adapter described)
    : instance(owner),
      adapter(std::move(described)),
      api{instance.vkGetDeviceProcAddr, create_device(instance, adapter)},
      queues(std::min(adapter.queues.queueCount, 2U)) {
  for (std::uint32_t index = 0; index < queues.size(); ++index) {
    api.vkGetDeviceQueue(api.device, adapter.queue_family, index, &queues[index]);
  }
  const VkPushConstantRange range{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .size = adapter.spirv.max_push_constant_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  check(api.vkCreatePipelineLayout(api.device, &info, nullptr, &layout), "make a pipeline layout");
}

}  // namespace weft::vulkan
