#pragma once

#include <stdexcept>
#include <string>

#include "weft/adapter.hpp"
#include "weft/error.hpp"

namespace weft::detail {

/// The refusal of a kernel that needs a feature which its device lacks.
class MissingFeature final : public Error {
 public:
  MissingFeature(const std::string& message, const std::string& names)
      : Error(ErrorCode::unsupported, message), names_(names) {}

  /// As `missing_features` gives them.
  const char* names() const { return names_.what(); }

 private:
  std::runtime_error names_;  // Unlike a string, it is copied without throwing.
};

/// The names of the features in `needed` and not in `offered`, with commas between.
std::string missing_features(const Features& needed, const Features& offered);

/// An error that names the feature or the limit, unless `adapter` can run `kernel`.
void require_supported(const Reflection& kernel, const AdapterInfo& adapter);

}  // namespace weft::detail
