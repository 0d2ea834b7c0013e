#pragma once

#include <cstdint>
#include <vector>

namespace weft::vulkan {

/// A value among the push constants that each draw of one indirect command is to take from a list
/// in memory instead. All but `location` are in bytes.
struct ListedValue {
  std::uint32_t offset = 0, size = 0;  ///< Of the value, among the push constants.
  std::uint32_t address_offset = 0;    ///< Of the list's address, among them too.
  std::uint32_t stride = 0;            ///< Of the list; like its address, a multiple of 16.
  std::uint32_t location = 0;          ///< One that is free between the stages.
};

/// The vertex stage and any fragment stage, which Weft emitted, changed to read `value` so. Throws
/// `unsupported` where that cannot be done.
std::vector<std::vector<std::uint32_t>> read_from_list(
    const std::vector<std::vector<std::uint32_t>>& stages, const ListedValue& value);

}  // namespace weft::vulkan
