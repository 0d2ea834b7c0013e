#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/reflection.hpp"

// Only a C++ compiler knows the types of a kernel's parameters. A template turns each into a
// number, and NVRTC shows the numbers in the mangled name of a variable that has them as its
// arguments.

namespace weft::cuda {

/// The templates, to go after a user's source.
std::string signature_templates();

/// The expression whose mangled name tells the signature of `kernel`.
std::string signature_expression(std::string_view kernel);

/// A binding without a name for each parameter: storage for a pointer, and otherwise an immediate.
std::vector<BindingInfo> read_signature(std::string_view mangled);

}  // namespace weft::cuda
