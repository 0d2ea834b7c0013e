#include "base/process.hpp"

#include "base/system.hpp"

namespace weft {

std::optional<std::string> cache_folder() {
  if (const auto use = environment("WEFT_CACHE"); use == "off" || use == "0") return std::nullopt;
  if (auto folder = environment("WEFT_CACHE_DIR")) return folder;
  if (const auto base = system::user_cache_folder()) return *base + "/weft";
  return std::nullopt;
}

}  // namespace weft
