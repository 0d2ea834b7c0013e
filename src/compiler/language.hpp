#pragma once

#include <string>
#include <string_view>

#include "weft/adapter.hpp"
#include "weft/kernel_options.hpp"

namespace weft {

/// Whether `bytes` start with SPIR-V's magic number, in either byte order.
constexpr bool starts_as_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// What `text` is written in; never `Language::automatic`.
Language language_of(std::string_view text, const KernelOptions& options);

/// `options.file`, with the language's own extension if it was left at its default.
std::string file_of(const KernelOptions& options, Language language);

/// The name that messages use, such as "SPIR-V".
std::string_view name_of(Language language);

/// Whether sources in `language` bypass Weft's IR, and so run on one back end only.
constexpr bool is_foreign(Language language) {
  return language == Language::glsl || language == Language::spirv || language == Language::cuda;
}

/// The back end of such a language.
constexpr Backend backend_of(Language language) {
  return language == Language::cuda ? Backend::cuda : Backend::vulkan;
}

}  // namespace weft
