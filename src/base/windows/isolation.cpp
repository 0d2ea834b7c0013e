#include "base/isolation.hpp"

namespace weft {

// Windows cannot fork.
Isolated run_isolated(const std::function<std::string()>& work, unsigned /*seconds*/) {
  return {.result = work()};
}

}  // namespace weft
