#pragma once

#include <cstdint>
#include <string_view>

#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::hal {

/// Remembers the process in which a vendor's driver was started, since none survives a fork.
class ForkGuard {
 public:
  /// An `unsupported` error in any process that was forked since. `api` is such as "Vulkan".
  void require_same_process(std::string_view api) const {
    if (generation_ == fork_generation()) return;
    fail(ErrorCode::unsupported, "{} was started before this process was forked", api);
  }

 private:
  std::uint32_t generation_ = fork_generation();
};

}  // namespace weft::hal
