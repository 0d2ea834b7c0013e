#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

// SPIRV-Tools, behind `run_isolated`. `file` is the module's name in messages.

namespace weft::foreign {

/// A SPIR-V module in the host's byte order.
using Words = std::vector<std::uint32_t>;

/// The words in `bytes`, of either order; an error unless they have SPIR-V's header.
Words words_of(std::string_view bytes, const std::string& file);
inline std::string_view bytes_of(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

/// The result of `work`, in which `tool` reads `bytes` of `file`; an error if it crashes or hangs.
std::string run_tool(std::string_view tool, const std::string& file, std::size_t bytes,
                     const std::function<std::string()>& work);

/// An error unless the module is valid for Vulkan 1.`minor`, with scalar block layout allowed.
void validate(const Words& words, const std::string& file, int minor = 3);

/// A valid module, in which specialization constants and what is computed from them have become
/// plain constants, and which has no decoration groups and no non-semantic instructions.
Words freeze(const Words& words, const std::string& file);

/// The module as text; it need not be valid.
std::string disassemble(const Words& words, const std::string& file);

/// The error that those three give in a build without SPIRV-Tools, which alone defines this.
[[noreturn]] void refuse_without_tools(const std::string& file);

/// A capability's name in SPIR-V's grammar.
std::string capability_name(std::uint32_t capability);

}  // namespace weft::foreign
