#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "weft/error.hpp"

// The functions of Vulkan that Weft calls. None is linked: each table finds its own when it is
// made.

namespace weft::vulkan {

/// Throws the `Error` that stands for `result`; `action` completes "Vulkan failed to".
[[noreturn]] void throw_error(VkResult result, const char* action);
[[noreturn]] void throw_error(VkResult result, const char* action, ErrorCode code);

/// An `Error` if `result` is a failure.
inline void check(VkResult result, const char* action) {
  if (result < VK_SUCCESS) [[unlikely]] {
    throw_error(result, action);
  }
}

/// Whether `result` says that there was no room.
bool is_out_of_memory(VkResult result);

/// The whole list from a function that takes `arguments`, a count and an array.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// Puts `link` second in the `pNext` chain that starts at `head`.
template <class Head, class Link>
void chain(Head& head, Link& link) {
  link.pNext = const_cast<void*>(static_cast<const void*>(head.pNext));
  head.pNext = &link;
}

/// A function that was found by name, and converts to its own type.
class Found {
 public:
  /// An `unsupported` error if `function` is null.
  Found(PFN_vkVoidFunction function, const char* name);
  /// One of an extension, which is null unless that is enabled.
  explicit Found(PFN_vkVoidFunction function) : function_(function) {}
  template <class Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(function_);
  }

 private:
  PFN_vkVoidFunction function_;
};

/// Owns an object of a device.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);
  Owned(VkDevice device, Destroy destroy) : device_(device), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { reset(); }

  /// Destroys the object, if there is one, and takes `next`.
  void reset(Handle next = VK_NULL_HANDLE) {
    if (handle != VK_NULL_HANDLE) destroy_(device_, handle, nullptr);
    handle = next;
  }

  Handle handle = VK_NULL_HANDLE;

 private:
  VkDevice device_;
  Destroy destroy_;
};

/// An instance and its functions. It lasts as long as the process.
struct Instance {
  Found find(const char* name) const { return {address_of(handle, name), name}; }
  Found find_if_enabled(const char* name) const { return Found(address_of(handle, name)); }

  PFN_vkGetInstanceProcAddr address_of;
  VkInstance handle;
  PFN_vkEnumeratePhysicalDevices vkEnumeratePhysicalDevices = find("vkEnumeratePhysicalDevices");
  PFN_vkEnumerateDeviceExtensionProperties vkEnumerateDeviceExtensionProperties =
      find("vkEnumerateDeviceExtensionProperties");
  PFN_vkGetPhysicalDeviceProperties vkGetPhysicalDeviceProperties =
      find("vkGetPhysicalDeviceProperties");
  PFN_vkGetPhysicalDeviceProperties2 vkGetPhysicalDeviceProperties2 =
      find("vkGetPhysicalDeviceProperties2");
  PFN_vkGetPhysicalDeviceFeatures2 vkGetPhysicalDeviceFeatures2 =
      find("vkGetPhysicalDeviceFeatures2");
  PFN_vkGetPhysicalDeviceMemoryProperties vkGetPhysicalDeviceMemoryProperties =
      find("vkGetPhysicalDeviceMemoryProperties");
  PFN_vkGetPhysicalDeviceQueueFamilyProperties vkGetPhysicalDeviceQueueFamilyProperties =
      find("vkGetPhysicalDeviceQueueFamilyProperties");
  PFN_vkGetPhysicalDeviceFormatProperties vkGetPhysicalDeviceFormatProperties =
      find("vkGetPhysicalDeviceFormatProperties");
  PFN_vkGetPhysicalDeviceImageFormatProperties vkGetPhysicalDeviceImageFormatProperties =
      find("vkGetPhysicalDeviceImageFormatProperties");
  PFN_vkCreateDevice vkCreateDevice = find("vkCreateDevice");
  PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr = find("vkGetDeviceProcAddr");
  PFN_vkDestroySurfaceKHR vkDestroySurfaceKHR = find_if_enabled("vkDestroySurfaceKHR");
  PFN_vkGetPhysicalDeviceSurfaceSupportKHR vkGetPhysicalDeviceSurfaceSupportKHR =
      find_if_enabled("vkGetPhysicalDeviceSurfaceSupportKHR");
  PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR vkGetPhysicalDeviceSurfaceCapabilitiesKHR =
      find_if_enabled("vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  PFN_vkGetPhysicalDeviceSurfaceFormatsKHR vkGetPhysicalDeviceSurfaceFormatsKHR =
      find_if_enabled("vkGetPhysicalDeviceSurfaceFormatsKHR");
  PFN_vkGetPhysicalDeviceSurfacePresentModesKHR vkGetPhysicalDeviceSurfacePresentModesKHR =
      find_if_enabled("vkGetPhysicalDeviceSurfacePresentModesKHR");
};

/// Loads Vulkan and makes an instance, under the validation layer if `WEFT_VULKAN_VALIDATE` is 1.
/// Throws an `Error` that says why not.
Instance load_api(const std::vector<std::string>& libraries = {
                      "libvulkan.so.1", "libvulkan.1.dylib", "libMoltenVK.dylib"});

/// An `internal` error if the validation layer has said anything since the last call.
void require_no_validation_message();

/// A logical device and its functions, which go straight to the driver.
struct Api {
  Found find(const char* name) const { return {address_of(device, name), name}; }
  Found find_if_enabled(const char* name) const { return Found(address_of(device, name)); }

  PFN_vkGetDeviceProcAddr address_of;
  VkDevice device;
  PFN_vkGetDeviceQueue vkGetDeviceQueue = find("vkGetDeviceQueue");
  PFN_vkQueueSubmit vkQueueSubmit = find("vkQueueSubmit");
  PFN_vkQueueBindSparse vkQueueBindSparse = find("vkQueueBindSparse");
  PFN_vkCreateSemaphore vkCreateSemaphore = find("vkCreateSemaphore");
  PFN_vkGetSemaphoreCounterValue vkGetSemaphoreCounterValue = find("vkGetSemaphoreCounterValue");
  PFN_vkWaitSemaphores vkWaitSemaphores = find("vkWaitSemaphores");
  PFN_vkCreateFence vkCreateFence = find("vkCreateFence");
  PFN_vkDestroyFence vkDestroyFence = find("vkDestroyFence");
  PFN_vkWaitForFences vkWaitForFences = find("vkWaitForFences");
  PFN_vkAllocateMemory vkAllocateMemory = find("vkAllocateMemory");
  PFN_vkFreeMemory vkFreeMemory = find("vkFreeMemory");
  PFN_vkMapMemory vkMapMemory = find("vkMapMemory");
  PFN_vkCreateBuffer vkCreateBuffer = find("vkCreateBuffer");
  PFN_vkDestroyBuffer vkDestroyBuffer = find("vkDestroyBuffer");
  PFN_vkGetBufferMemoryRequirements vkGetBufferMemoryRequirements =
      find("vkGetBufferMemoryRequirements");
  PFN_vkBindBufferMemory vkBindBufferMemory = find("vkBindBufferMemory");
  PFN_vkGetBufferDeviceAddress vkGetBufferDeviceAddress = find("vkGetBufferDeviceAddress");
  PFN_vkCreateShaderModule vkCreateShaderModule = find("vkCreateShaderModule");
  PFN_vkDestroyShaderModule vkDestroyShaderModule = find("vkDestroyShaderModule");
  PFN_vkCreatePipelineLayout vkCreatePipelineLayout = find("vkCreatePipelineLayout");
  PFN_vkCreateDescriptorSetLayout vkCreateDescriptorSetLayout = find("vkCreateDescriptorSetLayout");
  PFN_vkDestroyDescriptorSetLayout vkDestroyDescriptorSetLayout =
      find("vkDestroyDescriptorSetLayout");
  PFN_vkDestroyPipelineLayout vkDestroyPipelineLayout = find("vkDestroyPipelineLayout");
  PFN_vkCreateDescriptorPool vkCreateDescriptorPool = find("vkCreateDescriptorPool");
  PFN_vkDestroyDescriptorPool vkDestroyDescriptorPool = find("vkDestroyDescriptorPool");
  PFN_vkResetDescriptorPool vkResetDescriptorPool = find("vkResetDescriptorPool");
  PFN_vkAllocateDescriptorSets vkAllocateDescriptorSets = find("vkAllocateDescriptorSets");
  PFN_vkUpdateDescriptorSets vkUpdateDescriptorSets = find("vkUpdateDescriptorSets");
  PFN_vkCmdBindDescriptorSets vkCmdBindDescriptorSets = find("vkCmdBindDescriptorSets");
  PFN_vkCreatePipelineCache vkCreatePipelineCache = find("vkCreatePipelineCache");
  PFN_vkDestroyPipelineCache vkDestroyPipelineCache = find("vkDestroyPipelineCache");
  PFN_vkGetPipelineCacheData vkGetPipelineCacheData = find("vkGetPipelineCacheData");
  PFN_vkCreateComputePipelines vkCreateComputePipelines = find("vkCreateComputePipelines");
  PFN_vkDestroyPipeline vkDestroyPipeline = find("vkDestroyPipeline");
  PFN_vkCreateQueryPool vkCreateQueryPool = find("vkCreateQueryPool");
  PFN_vkGetQueryPoolResults vkGetQueryPoolResults = find("vkGetQueryPoolResults");
  PFN_vkCreateCommandPool vkCreateCommandPool = find("vkCreateCommandPool");
  PFN_vkAllocateCommandBuffers vkAllocateCommandBuffers = find("vkAllocateCommandBuffers");
  PFN_vkFreeCommandBuffers vkFreeCommandBuffers = find("vkFreeCommandBuffers");
  PFN_vkBeginCommandBuffer vkBeginCommandBuffer = find("vkBeginCommandBuffer");
  PFN_vkEndCommandBuffer vkEndCommandBuffer = find("vkEndCommandBuffer");
  PFN_vkCmdBindPipeline vkCmdBindPipeline = find("vkCmdBindPipeline");
  PFN_vkCmdPushConstants vkCmdPushConstants = find("vkCmdPushConstants");
  PFN_vkCmdDispatch vkCmdDispatch = find("vkCmdDispatch");
  PFN_vkCmdDispatchIndirect vkCmdDispatchIndirect = find("vkCmdDispatchIndirect");
  PFN_vkCmdCopyBuffer vkCmdCopyBuffer = find("vkCmdCopyBuffer");
  PFN_vkCmdFillBuffer vkCmdFillBuffer = find("vkCmdFillBuffer");
  PFN_vkCmdPipelineBarrier vkCmdPipelineBarrier = find("vkCmdPipelineBarrier");
  PFN_vkCmdResetQueryPool vkCmdResetQueryPool = find("vkCmdResetQueryPool");
  PFN_vkCmdWriteTimestamp vkCmdWriteTimestamp = find("vkCmdWriteTimestamp");
  PFN_vkDestroySemaphore vkDestroySemaphore = find("vkDestroySemaphore");
  PFN_vkQueueWaitIdle vkQueueWaitIdle = find("vkQueueWaitIdle");
  PFN_vkDestroyCommandPool vkDestroyCommandPool = find("vkDestroyCommandPool");
  PFN_vkResetCommandPool vkResetCommandPool = find("vkResetCommandPool");
  PFN_vkCmdExecuteCommands vkCmdExecuteCommands = find("vkCmdExecuteCommands");
  PFN_vkCreateImage vkCreateImage = find("vkCreateImage");
  PFN_vkDestroyImage vkDestroyImage = find("vkDestroyImage");
  PFN_vkGetImageMemoryRequirements2 vkGetImageMemoryRequirements2 =
      find("vkGetImageMemoryRequirements2");
  PFN_vkBindImageMemory vkBindImageMemory = find("vkBindImageMemory");
  PFN_vkCreateImageView vkCreateImageView = find("vkCreateImageView");
  PFN_vkDestroyImageView vkDestroyImageView = find("vkDestroyImageView");
  PFN_vkCreateSampler vkCreateSampler = find("vkCreateSampler");
  PFN_vkDestroySampler vkDestroySampler = find("vkDestroySampler");
  PFN_vkCmdClearColorImage vkCmdClearColorImage = find("vkCmdClearColorImage");
  PFN_vkCmdClearDepthStencilImage vkCmdClearDepthStencilImage = find("vkCmdClearDepthStencilImage");
  PFN_vkCmdCopyBufferToImage vkCmdCopyBufferToImage = find("vkCmdCopyBufferToImage");
  PFN_vkCmdCopyImageToBuffer vkCmdCopyImageToBuffer = find("vkCmdCopyImageToBuffer");
  PFN_vkCmdCopyImage vkCmdCopyImage = find("vkCmdCopyImage");
  PFN_vkCmdBlitImage vkCmdBlitImage = find("vkCmdBlitImage");
  PFN_vkCreateGraphicsPipelines vkCreateGraphicsPipelines = find("vkCreateGraphicsPipelines");
  PFN_vkCmdSetViewport vkCmdSetViewport = find("vkCmdSetViewport");
  PFN_vkCmdSetScissor vkCmdSetScissor = find("vkCmdSetScissor");
  PFN_vkCmdSetStencilReference vkCmdSetStencilReference = find("vkCmdSetStencilReference");
  PFN_vkCmdSetBlendConstants vkCmdSetBlendConstants = find("vkCmdSetBlendConstants");
  PFN_vkCmdBindIndexBuffer vkCmdBindIndexBuffer = find("vkCmdBindIndexBuffer");
  PFN_vkCmdDraw vkCmdDraw = find("vkCmdDraw");
  PFN_vkCmdDrawIndexed vkCmdDrawIndexed = find("vkCmdDrawIndexed");
  PFN_vkCmdDrawIndirect vkCmdDrawIndirect = find("vkCmdDrawIndirect");
  PFN_vkCmdDrawIndexedIndirect vkCmdDrawIndexedIndirect = find("vkCmdDrawIndexedIndirect");
  PFN_vkCmdBeginRenderingKHR vkCmdBeginRenderingKHR = find_if_enabled("vkCmdBeginRenderingKHR");
  PFN_vkCmdEndRenderingKHR vkCmdEndRenderingKHR = find_if_enabled("vkCmdEndRenderingKHR");
  PFN_vkCmdBindVertexBuffers2EXT vkCmdBindVertexBuffers2EXT =
      find_if_enabled("vkCmdBindVertexBuffers2EXT");
  PFN_vkCreateSwapchainKHR vkCreateSwapchainKHR = find_if_enabled("vkCreateSwapchainKHR");
  PFN_vkDestroySwapchainKHR vkDestroySwapchainKHR = find_if_enabled("vkDestroySwapchainKHR");
  PFN_vkGetSwapchainImagesKHR vkGetSwapchainImagesKHR = find_if_enabled("vkGetSwapchainImagesKHR");
  PFN_vkAcquireNextImageKHR vkAcquireNextImageKHR = find_if_enabled("vkAcquireNextImageKHR");
  PFN_vkQueuePresentKHR vkQueuePresentKHR = find_if_enabled("vkQueuePresentKHR");
};

}  // namespace weft::vulkan
