#pragma once

#include <optional>
#include <string_view>

#include "c_api/boundary.hpp"
#include "weft/kernel_options.hpp"

namespace weft::c {

/// The number in `value`, if it is one. An error if it has no name or no kind.
std::optional<Number> number_in(const WeftValue& value);

/// An error that says that `value` must be `wanted`.
[[noreturn]] void refuse_value(const WeftValue& value, std::string_view wanted);

/// The parts of a kernel's description.
std::string_view source_of(const WeftKernelDescription& description);
KernelOptions options_of(const WeftKernelDescription& description);

}  // namespace weft::c
