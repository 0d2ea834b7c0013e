#pragma once

#include <vector>

#include "backends/vulkan/api.hpp"
#include "weft/adapter.hpp"

// VK_KHR_cooperative_matrix and VK_KHR_shader_bfloat16, declared here because they are newer than
// the headers of some distributions.

namespace weft::vulkan {

inline constexpr const char* matrix_extension = "VK_KHR_cooperative_matrix";
inline constexpr const char* bf16_extension = "VK_KHR_shader_bfloat16";

/// `VkPhysicalDeviceCooperativeMatrixFeaturesKHR`.
struct MatrixFeatures {
  VkStructureType sType = static_cast<VkStructureType>(1000506000);
  void* pNext = nullptr;
  VkBool32 matrices = VK_FALSE;
  VkBool32 robust_access = VK_FALSE;
};

/// `VkPhysicalDeviceShaderBfloat16FeaturesKHR`.
struct Bf16Features {
  VkStructureType sType = static_cast<VkStructureType>(1000141000);
  void* pNext = nullptr;
  VkBool32 type = VK_FALSE;
  VkBool32 dot_product = VK_FALSE;
  VkBool32 matrices = VK_FALSE;
};

/// The products of subgroup matrices that a device with `matrix_extension` does.
std::vector<MatrixShape> matrix_shapes(const Instance& instance, VkPhysicalDevice device,
                                       bool with_bf16);

}  // namespace weft::vulkan
