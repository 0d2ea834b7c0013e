#include "compiler/textures/words.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace weft::textures {
namespace {

struct Encoding {
  std::string_view spelling;  ///< What follows the channels in a format's name.
  std::uint32_t bytes;        ///< Of a channel, or 0 if the channels share one word.
};

// In the order of the constants in read.wgsl.
constexpr auto encodings = std::to_array<Encoding>({
    {"8unorm", 1},
    {"8snorm", 1},
    {"8uint", 1},
    {"8sint", 1},
    {"16unorm", 2},
    {"16snorm", 2},
    {"16uint", 2},
    {"16sint", 2},
    {"16float", 2},
    {"10a2unorm", 0},
    {"10a2uint", 0},
    {"11b10ufloat", 0},
    {"32", 4},
});

}  // namespace

std::uint32_t format_word(std::string_view name) {
  std::string_view colour = name;
  if (name.starts_with("depth")) colour = name == "depth16unorm" ? "r16unorm" : "r32float";
  const std::size_t digits = std::min(colour.find_first_of("0123456789"), colour.size());
  const auto found = std::ranges::find_if(encodings, [&](const Encoding& encoding) {
    return colour.substr(digits).starts_with(encoding.spelling);
  });
  if (found == encodings.end()) fail(ErrorCode::internal, "'{}' has no plain layout", name);
  const auto channels = static_cast<std::uint32_t>(std::ranges::count_if(
      colour.substr(0, colour.find_first_of("usf")),
      [](char letter) { return std::string_view("rgba").find(letter) != std::string_view::npos; }));
  const std::uint32_t bytes = found->bytes == 0 ? 4 : channels * found->bytes;
  const auto encoding = static_cast<std::uint32_t>(found - encodings.begin());
  const std::uint32_t flags = (name.starts_with("bgr") ? 1 : 0) | (name.ends_with("srgb") ? 2 : 0);
  return bytes | channels << 8 | encoding << 16 | flags << 24;
}

}  // namespace weft::textures
