#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// A 128-bit hash: wide enough to stand for its input, but no defence against forgery.
struct Hash {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Hash&) const = default;
  /// 32 hexadecimal digits.
  std::string hex() const;
};

/// The same value for the same bytes, in every process.
Hash hash_of(std::span<const std::byte> bytes);
inline Hash hash_of(std::string_view text) { return hash_of(std::as_bytes(std::span(text))); }

/// For unordered containers whose keys are hashes.
struct HashOfHash {
  std::size_t operator()(const Hash& hash) const { return hash.low; }
};

}  // namespace weft
