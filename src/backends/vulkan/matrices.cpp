#include "backends/vulkan/matrices.hpp"

#include <algorithm>
#include <optional>

namespace weft::vulkan {
namespace {

constexpr std::uint32_t subgroup_scope = 3;

/// `VkCooperativeMatrixPropertiesKHR`.
struct Product {
  VkStructureType sType = static_cast<VkStructureType>(1000506001);
  void* pNext = nullptr;
  std::uint32_t rows = 0, columns = 0, depth = 0;
  std::uint32_t left = 0, right = 0, sum = 0, result = 0;
  VkBool32 saturates = VK_FALSE;
  std::uint32_t scope = 0;
};

std::optional<DType> type_of(std::uint32_t component, bool with_bf16) {
  switch (component) {
    case 0: return DType::f16;
    case 1: return DType::f32;
    case 2: return DType::f64;
    case 3: return DType::i8;
    case 5: return DType::i32;
    case 7: return DType::u8;
    case 9: return DType::u32;
    case 1000141000: return with_bf16 ? std::optional(DType::bf16) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace

std::vector<MatrixShape> matrix_shapes(const Instance& instance, VkPhysicalDevice device,
                                       bool with_bf16) {
  using List = VkResult(VKAPI_PTR*)(VkPhysicalDevice, std::uint32_t*, Product*);
  const List list = instance.find("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
  std::vector<MatrixShape> shapes;
  for (const Product& product : enumerate<Product>(list, device)) {
    const std::optional<DType> operand = type_of(product.left, with_bf16);
    const std::optional<DType> result = type_of(product.result, with_bf16);
    if (!operand || !result || product.left != product.right || product.sum != product.result ||
        product.saturates != VK_FALSE || product.scope != subgroup_scope) {
      continue;
    }
    const MatrixShape shape{*operand, *result, product.rows, product.columns, product.depth};
    if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace weft::vulkan
