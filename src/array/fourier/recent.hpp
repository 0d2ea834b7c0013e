#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <utility>

namespace weft::arrays::fourier {

/// A short list of costly values, which drops those used longest ago.
template <class Key, class Value>
class Recent {
 public:
  /// Holds at most `most_entries` values, of at most `most_bytes` together.
  explicit Recent(std::size_t most_entries, std::uint64_t most_bytes = UINT64_MAX)
      : most_entries_(most_entries), most_bytes_(most_bytes) {}

  /// The value for `key`, from `make` if it is not held. `make` may use this list too.
  template <class Make>
  Value find(const Key& key, std::uint64_t bytes, Make make) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
      return found->value;
    }
    Value value = make();
    if (bytes > most_bytes_) return value;
    entries_.push_front({key, value, bytes});
    bytes_ += bytes;
    for (; entries_.size() > most_entries_ || bytes_ > most_bytes_; entries_.pop_back()) {
      bytes_ -= entries_.back().bytes;
    }
    return value;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    std::uint64_t bytes;
  };

  std::size_t most_entries_;
  std::uint64_t most_bytes_;
  std::uint64_t bytes_ = 0;
  std::list<Entry> entries_;  // The latest first.
};

}  // namespace weft::arrays::fourier
