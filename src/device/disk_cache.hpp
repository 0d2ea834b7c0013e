#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/hash.hpp"
#include "weft/reflection.hpp"

namespace weft::detail {

/// A hash of the sources of Weft's compiler, made by the build.
const char* compiler_identity();

/// All that it takes to run a kernel without compiling it.
struct CachedKernel {
  Reflection reflection;
  std::string code;
  std::string messages;  ///< The bytes of its `messages::Table`.

  /// One string that `from_bytes` reads, or else refuses with an `io` error.
  std::string to_bytes() const;
  static CachedKernel from_bytes(std::string_view bytes);
};

/// Compiled kernels in a folder that processes may share. No failure is an error: an entry that is
/// damaged, or is not this user's alone, is a miss, and one that cannot be written is dropped.
class DiskCache {
 public:
  /// Past `most_bytes`, the entries that were used longest ago go.
  explicit DiskCache(std::string folder, std::uint64_t most_bytes = 256 << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  std::optional<CachedKernel> load(const Hash& key) const;
  void store(const Hash& key, const CachedKernel& kernel) const;
  /// The file for `key`.
  std::string path_of(const Hash& key) const;

 private:
  std::string shard_of(const Hash& key) const;

  std::string folder_;
  std::uint64_t most_bytes_;
};

}  // namespace weft::detail
