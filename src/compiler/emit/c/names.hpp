#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace weft::emit {

/// Turns users' names into identifiers that are safe in every C-like language. Each ends in one
/// underscore, as no keyword, macro or library name does, so no list of those is needed.
class Names {
 public:
  /// A new identifier that resembles `wanted` and differs from all the earlier ones.
  std::string claim(std::string_view wanted);

 private:
  std::unordered_map<std::string, unsigned> claims_;
};

/// `text` in double quotes, with an underscore for each character that could end or escape them.
std::string quoted_literal(std::string_view text);

}  // namespace weft::emit
