#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "compiler/emit/spirv/spirv.hpp"

namespace weft::emit {

// Addresses come first, then lengths, then values, so that little is lost to padding.
SpirvBlock lay_out_block(std::span<const SpirvNeed> needs, bool long_arrays,
                         std::string_view entry) {
  using enum SpirvNeed::Kind;
  constexpr std::uint64_t address_bytes = 8, max_block_bytes = std::uint64_t{1} << 31;
  std::uint64_t end = 0;
  const auto take = [&](std::uint64_t size, std::uint64_t align) {
    end = round_up(end, std::min(align, ir::widest_access)) + size;
    if (end > max_block_bytes) {
      fail(ErrorCode::limit_exceeded, "{}: {} bytes of arguments exceed the limit of {}", entry,
           end, max_block_bytes);
    }
    return static_cast<std::uint32_t>(end - size);
  };
  std::vector<SpirvArgument> places(needs.size());
  for (std::uint32_t i = 0; i < needs.size(); ++i) {
    if (needs[i].kind == handle) places[i].binding = i;
    if (needs[i].kind != address) continue;
    places[i] = {.offset = take(address_bytes, address_bytes), .size = address_bytes};
  }
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (!needs[i].runtime_sized) continue;
    places[i].length_size = long_arrays ? 8 : 4;
    places[i].length_offset = take(places[i].length_size, places[i].length_size);
  }
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (needs[i].kind != value) continue;
    places[i] = {.by_value = true,
                 .offset = take(needs[i].size, needs[i].align),
                 .size = static_cast<std::uint32_t>(needs[i].size)};
  }
  return {std::move(places), take(0, 4)};
}

}  // namespace weft::emit
