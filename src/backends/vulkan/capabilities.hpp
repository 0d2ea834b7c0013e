#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "backends/vulkan/adapter.hpp"

namespace weft::vulkan {

/// Checks what a kernel or a pipeline needs against what a device has. Each error names both.
struct Demands {
  /// One of SPIR-V's.
  void capability(std::uint32_t needed) const;
  /// Those for textures and drawing in a module that Weft emitted. The device layer checks the
  /// rest.
  void graphics_capabilities(std::span<const std::uint32_t> words) const;
  void within(std::uint64_t amount, std::uint64_t limit, std::string_view what) const;
  void feature(bool is_present, std::string_view what) const;

  const Adapter& adapter;
  std::string_view noun, name;
};

}  // namespace weft::vulkan
