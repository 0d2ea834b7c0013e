#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backends/vulkan/program.hpp"
#include "compiler/foreign/adapt.hpp"
#include "hal/native.hpp"

namespace weft::vulkan {

/// The kinds of driver for which code can be made ahead of time: every GPU's, and Mesa's for the
/// CPU.
constexpr std::array<std::string_view, 2> profiles = {"vulkan", "llvmpipe"};

/// Whether a module that Weft did not emit has storage buffers whose bounds the driver must check.
bool checks_bounds(const Reflection& shader, const std::vector<std::string>& unchecked);

/// Such a module, fitted to the device. Refuses one that needs more than the device has.
std::vector<std::uint32_t> adapted(const Demands& demands, std::span<const std::uint32_t> words,
                                   const std::string& file, const Reflection& shader,
                                   foreign::Adaptation adaptation);

/// The commonest variant of a front end's module, for any device of one of `profiles`.
std::string prepare(ir::Module& module, const hal::ProgramOptions& options,
                    std::string_view profile);

/// As `hal::Device::compile_native`. Refuses a module that needs more than the device has.
std::optional<Code> compile_native(const Adapter& adapter, const hal::NativeCode& native);

}  // namespace weft::vulkan
