#pragma once

#include <string>

#include "weft/adapter.hpp"

namespace weft::detail {

/// The names of the features in `needed` and not in `offered`, with commas between.
std::string missing_features(const Features& needed, const Features& offered);

/// An error that names the feature or the limit, unless `adapter` can run `kernel`.
void require_supported(const Reflection& kernel, const AdapterInfo& adapter);

}  // namespace weft::detail
