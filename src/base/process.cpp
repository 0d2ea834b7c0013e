#include "base/process.hpp"

#include <atomic>

#include "base/cache_switch.hpp"
#include "base/system.hpp"

namespace weft {
namespace {

std::atomic<bool> caches_are_off = false;

}  // namespace

void turn_disk_caches_off() { caches_are_off = true; }

std::optional<std::string> cache_folder() {
  if (caches_are_off) return std::nullopt;
  if (const auto use = environment("WEFT_CACHE"); use == "off" || use == "0") return std::nullopt;
  if (auto folder = environment("WEFT_CACHE_DIR")) return folder;
  if (const auto base = system::user_cache_folder()) return *base + "/weft";
  return std::nullopt;
}

}  // namespace weft
