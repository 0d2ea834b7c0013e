#pragma once

#include <cstdint>
#include <string_view>

namespace weft::hal {

/// The maker with this PCI or Khronos id; empty if it is unknown. All back ends use these names,
/// which is how jobs see that two of them reach one card.
constexpr std::string_view vendor_name(std::uint32_t id) {
  switch (id) {
    case 0x1002: return "AMD";
    case 0x106b: return "Apple";
    case 0x10de: return "NVIDIA";
    case 0x13b5: return "Arm";
    case 0x1414: return "Microsoft";
    case 0x5143: return "Qualcomm";
    case 0x8086: return "Intel";
    case 0x10005: return "Mesa";
    default: return {};
  }
}

}  // namespace weft::hal
