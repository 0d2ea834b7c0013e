#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/embedded.hpp"
#include "device/block.hpp"
#include "weft/kernel.hpp"

namespace weft::detail {

/// The .wgsl files of this folder.
std::span<const EmbeddedFile> pass_kernels();

/// How far a draw may go, in vertices or indices and in instances.
struct DrawLimits {
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  std::uint64_t elements = none;
  std::uint64_t instances = none;
};

/// The indirect draws of one pass. The host never sees them, so a kernel checks them, and the
/// driver gets its copies.
class IndirectDraws {
 public:
  /// Where the checked copy of `draws`, of `size` bytes each, will be. It adds `shift` to each
  /// first index.
  Slice add(const RawBuffer& draws, std::uint32_t size, const DrawLimits& limits,
            std::uint32_t shift);
  /// Queues making the copies.
  void queue();
  /// Forgets the draws, but keeps the memory for the next pass.
  void clear();

 private:
  /// As in limit_draws.wgsl.
  struct Terms {
    std::uint32_t elements, instances, words, shift;

    bool operator==(const Terms&) const = default;
  };

  struct Check {
    RawBuffer given, limited;
    Terms terms;
  };

  std::vector<Check> checks_;
  RawBuffer copies_;
  std::uint64_t used_ = 0;
  Kernel kernel_;
};

}  // namespace weft::detail
