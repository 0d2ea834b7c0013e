#include "graphics/pass/indirect_draws.hpp"

#include <algorithm>

#include "device/access.hpp"

namespace weft::detail {
namespace {

std::uint32_t as_word(std::uint64_t limit) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(limit, ~std::uint32_t{0}));
}

bool follows(const Slice& next, const RawBuffer& buffer) {
  const Slice slice = Access::slice(buffer);
  return next.block == slice.block && next.offset == slice.offset + slice.size;
}

void extend(RawBuffer& buffer, std::uint64_t bytes) {
  const Slice slice = Access::slice(buffer);
  buffer = Access::buffer(Access::block(buffer), slice.offset, slice.size + bytes);
}

}  // namespace

Slice IndirectDraws::add(const RawBuffer& draws, std::uint32_t size, const DrawLimits& limits,
                         std::uint32_t shift) {
  const Slice given = Access::slice(draws);
  DeviceState& device = given.block->device;
  if (!kernel_) {
    kernel_ = Access::handle<Device>(&device).kernel(
        embedded_text(pass_kernels(), "limit_draws.wgsl"), {.file = "limit_draws.wgsl"});
  }
  if (given.size > copies_.size_bytes() - used_) {
    // Large enough for all of this pass so far, so that the next one like it fits.
    copies_ = allocate(device, Memory::device, 2 * (copies_.size_bytes() + given.size));
    used_ = 0;
  }
  const RawBuffer limited = copies_.slice_bytes(used_, given.size);
  const Slice copy = Access::slice(limited);
  used_ += given.size;
  const Terms terms{as_word(limits.elements), as_word(limits.instances), size / 4, shift};
  if (!checks_.empty() && checks_.back().terms == terms && follows(given, checks_.back().given) &&
      follows(copy, checks_.back().limited)) {
    extend(checks_.back().given, given.size);
    extend(checks_.back().limited, given.size);
  } else {
    checks_.push_back({draws, limited, terms});
  }
  return copy;
}

void IndirectDraws::queue() {
  for (const auto& [given, limited, terms] : checks_) {
    kernel_.run({.threads = given.size_bytes() / 4 / terms.words},
                {{"given", given}, {"limited", limited}, {"terms", terms}});
  }
}

void IndirectDraws::clear() {
  checks_.clear();
  used_ = 0;
}

}  // namespace weft::detail
