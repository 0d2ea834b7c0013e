#include "compiler/textures/words.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string_view>

#include "base/texel_format.hpp"

namespace weft::textures {

static_assert(sizeof(ViewWords) == 32 && sizeof(SamplerWords) == 16);
static_assert(static_cast<int>(Wrap::repeat) == 1 && static_cast<int>(Wrap::mirror) == 2);
static_assert(static_cast<int>(Compare::less) == 1 && static_cast<int>(Compare::equal) == 2 &&
              static_cast<int>(Compare::greater) == 4 && static_cast<int>(Compare::always) == 7);

SamplerWords sampler_words(const SamplerOptions& options) {
  const auto bit = [&](std::optional<Filter> filter, int place) {
    return filter.value_or(options.filter) == Filter::linear ? 1 << place : 0;
  };
  return {.wrap = {options.wrap, options.wrap_v.value_or(options.wrap),
                   options.wrap_w.value_or(options.wrap)},
          .filters = static_cast<std::uint8_t>(bit(options.filter, 0) | bit(options.min_filter, 1) |
                                               bit(options.mip_filter, 2)),
          .compare = options.compare.value_or(Compare::never),
          .min_level = options.min_level,
          .max_level = options.max_level};
}

std::uint32_t format_word(Format format) {
  // How the names of formats end, in the order of the constants in read.wgsl.
  static constexpr std::string_view encodings[] = {
      "8unorm", "8snorm", "8uint",   "8sint",     "16unorm",  "16snorm",
      "16uint", "16sint", "16float", "10a2unorm", "10a2uint", "11b10ufloat"};
  const FormatInfo& info = info_of(format);
  const std::string_view name = info_of(without_srgb(format)).name;
  const auto encoding = static_cast<std::uint32_t>(
      std::ranges::find_if(encodings, [&](std::string_view end) { return name.ends_with(end); }) -
      std::begin(encodings));
  // A depth with no fixed form is a float.
  const std::uint32_t bytes = info.bytes == 0 ? 4 : info.bytes;
  const std::uint32_t flags = (name.starts_with("bgr") ? 1 : 0) | (info.srgb ? 2 : 0);
  return bytes | info.channels << 8 | encoding << 16 | flags << 24;
}

}  // namespace weft::textures
