#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backends/vulkan/program.hpp"
#include "hal/native.hpp"

namespace weft::vulkan {

/// The kinds of driver for which code can be made ahead of time: every GPU's, and Mesa's for the
/// CPU.
constexpr std::array<std::string_view, 2> profiles = {"vulkan", "llvmpipe"};

/// The commonest variant of a front end's module, for any device of one of `profiles`.
std::string prepare(ir::Module& module, const hal::ProgramOptions& options,
                    std::string_view profile);

/// As `hal::Device::compile_native`. Refuses a module that needs more than the device has.
std::optional<Code> compile_native(const Adapter& adapter, const hal::NativeCode& native);

}  // namespace weft::vulkan
