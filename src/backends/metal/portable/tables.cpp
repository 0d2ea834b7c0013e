#include "backends/metal/portable/tables.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/rounding.hpp"

namespace weft::metal {

void Tables::put(std::uint32_t offset, const void* bytes, std::size_t size) {
  std::memcpy(&block_[offset], bytes, size);
  block_changed_ = true;
}

void Tables::set_range(const emit::MslArgument& place, const hal::Range& range, bool writes) {
  if (place.slot != emit::MslArgument::no_slot) return set_buffer(range, place.slot);
  const std::uint64_t address = use_by_address(range, writes);
  put(place.offset, &address, sizeof address);
}

void Tables::set(const Signature& signature, std::size_t index, const hal::Argument& argument) {
  const emit::MslArgument& place = signature.interface.arguments[index];
  if (argument.view != nullptr) {
    set_view(*argument.view, place.slot);
  } else if (argument.sampler != nullptr) {
    set_sampler(*argument.sampler, place.slot);
  } else if (argument.value == nullptr) {
    set_range(place, argument.buffer.size == 0 ? spare_ : argument.buffer, signature.writes[index]);
  } else if (place.slot != emit::MslArgument::no_slot) {
    set_bytes(argument.value, round_up(argument.buffer.size, 16), place.slot);
  } else {
    put(place.offset, argument.value, argument.buffer.size);
  }
  if (place.length_size == 0) return;
  // Checks in 32 bits rely on a length below 2^31. Every Mac is little-endian.
  const std::uint64_t length = place.length_size == 4
                                   ? std::min<std::uint64_t>(argument.length, 0x7fffffff)
                                   : argument.length;
  put(place.length_offset, &length, place.length_size);
}

void Tables::flush(const Signature& signature) {
  if (!std::exchange(block_changed_, false) || signature.interface.block_size == 0) return;
  set_bytes(block_.data(), signature.interface.block_size, signature.interface.block_slot);
}

void Tables::set_all(const Signature& signature, std::span<const hal::Argument> arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) set(signature, i, arguments[i]);
  flush(signature);
}

}  // namespace weft::metal
