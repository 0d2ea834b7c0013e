#pragma once

#include "weft/executor_config.hpp"

namespace weft::jobs {

/// An error that names the setting and what is allowed, if one is bad.
void require_valid(const ExecutorConfig& config);

}  // namespace weft::jobs
