#pragma once

#include <functional>
#include <string>

namespace weft {

/// How isolated work ended.
struct Isolated {
  std::string result;
  /// Empty if the work returned; otherwise what it did instead, such as "crashed".
  std::string failure;
};

/// Runs `work` in a forked copy of this process, so that another project's code can be given input
/// that it may crash or hang on. An `Error` that it throws is thrown here, and all its other
/// effects are lost. It gets `seconds` of processor time and 4 GiB. Where the system refuses to
/// fork, the work runs in this process.
Isolated run_isolated(const std::function<std::string()>& work, unsigned seconds);

}  // namespace weft
