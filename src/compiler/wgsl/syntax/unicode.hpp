#pragma once

#include <cstddef>
#include <string_view>

namespace weft::wgsl {

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  ///< In bytes; 0 if they are not UTF-8.
};

/// The first character of `text`, which is not empty.
Character decode_utf8(std::string_view text);
/// Whether an identifier can begin with `code`.
bool starts_name(char32_t code);
/// Whether `code` can stand later in an identifier.
bool continues_name(char32_t code);

}  // namespace weft::wgsl
