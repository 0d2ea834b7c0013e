#include "array/evaluation/fallback.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "base/format.hpp"
#include "device/automatic.hpp"
#include "device/notice.hpp"

namespace weft::arrays {
namespace {

bool is_double(DType type) { return type == DType::f64 || type == DType::c128; }

}  // namespace

bool lacks_doubles_for(const Program& program, const Storage& result, const Device& device) {
  if (device.info().features.f64) return false;
  return is_double(result.dtype) || std::ranges::any_of(program.steps, is_double, &Step::gives) ||
         std::ranges::any_of(program.leaves,
                             [](const Leaf& leaf) { return is_double(leaf.storage->dtype); });
}

Device substitute_for(const Program& program, const Storage& result, const Device& device,
                      std::string_view features) {
  const auto is_pinned = [](const Leaf& leaf) { return leaf.storage->pinned; };
  if (!detail::default_is_automatic() || result.pinned ||
      std::ranges::any_of(program.leaves, is_pinned)) {
    return {};
  }
  // Never destroyed, as a global array may be used after `main` has returned.
  static auto* const said = new std::set<std::string>;
  const std::string notice =
      formatted("{} lacks {}, so arrays that need it use the CPU", device.info().id, features);
  if (said->insert(notice).second) detail::notify(notice);
  return open_device("cpu");
}

void release_from_substitute(const Program& program, Storage& result) {
  result.provisional = true;
  for (const Leaf& leaf : program.leaves) leaf.storage->provisional = true;
}

}  // namespace weft::arrays
