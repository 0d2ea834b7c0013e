#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "backends/metal/portable/code.hpp"
#include "hal/commands.hpp"

namespace weft::metal {

/// One stage's tables of buffers, textures and samplers in an encoder.
class Tables {
 public:
  /// `spare` is bound in place of an empty range, which no offset into a buffer can name.
  explicit Tables(const hal::Range& spare) : spare_(spare) {}
  virtual ~Tables() = default;

  /// Gives binding number `index` its argument, until it gets another.
  void set(const Signature& signature, std::size_t index, const hal::Argument& argument);
  /// Follows the calls of `set`, before a dispatch or a draw.
  void flush(const Signature& signature);
  /// `set` for each binding, and then `flush`.
  void set_all(const Signature& signature, std::span<const hal::Argument> arguments);

 private:
  virtual void set_buffer(const hal::Range& range, std::uint32_t slot) = 0;
  virtual void set_bytes(const void* bytes, std::uint64_t size, std::uint32_t slot) = 0;
  virtual void set_view(const hal::View& view, std::uint32_t slot) = 0;
  virtual void set_sampler(const hal::Sampler& sampler, std::uint32_t slot) = 0;
  /// The GPU's address for a range that is in no slot. Keeps it resident, and orders its uses.
  virtual std::uint64_t use_by_address(const hal::Range& range, bool writes) = 0;

  void set_range(const emit::MslArgument& place, const hal::Range& range, bool writes);
  void put(std::uint32_t offset, const void* bytes, std::size_t size);

  hal::Range spare_;
  std::array<std::byte, most_value_bytes> block_{};
  bool block_changed_ = false;
};

}  // namespace weft::metal
