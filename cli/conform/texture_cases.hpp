#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cli/conform/suite.hpp"
#include "cli/conform/texels.hpp"

namespace weft::conformance {

/// The cases on formats, views and copies, named "texture/...".
std::vector<Case> texture_cases();
/// The cases on samplers, named "texture/sample...", "texture/gather..." and "texture/compare".
std::vector<Case> sampling_cases();

/// Throws a `Failure` unless each channel is within `absolute`, plus `relative` times its size.
void require_texel(std::string_view what, const Texel& actual, const Texel& expected,
                   double absolute, double relative = 0);

}  // namespace weft::conformance
