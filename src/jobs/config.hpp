#pragma once

#include <string>

#include "weft/executor_config.hpp"

namespace weft::jobs {

/// An error that names the setting and what is allowed, if one is bad.
void require_valid(const ExecutorConfig& config);

/// Sets in `config` the keys of the object in `json`. Errors start with `path`.
void apply_settings(const std::string& path, const std::string& json, ExecutorConfig& config);

}  // namespace weft::jobs
