#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace weft::detail {

/// `a == b`. Names are a few letters long, for which a call to memcmp costs more than comparing.
inline bool same_name(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  if (size != b.size()) return false;
  const auto same_ends = [&]<class Word>(Word) {
    const auto word = [](std::string_view text, std::size_t at) {
      Word bits = 0;
      std::memcpy(&bits, text.data() + at, sizeof bits);
      return bits;
    };
    return word(a, 0) == word(b, 0) && word(a, size - sizeof(Word)) == word(b, size - sizeof(Word));
  };
  if (size < 4)
    return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a.back() == b.back());
  if (size <= 8) return same_ends(std::uint32_t{});
  return size <= 16 ? same_ends(std::uint64_t{}) : a == b;
}

}  // namespace weft::detail
