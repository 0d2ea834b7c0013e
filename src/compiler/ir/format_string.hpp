#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::ir {

/// The format of a `print` or an `assert`, taken apart.
struct FormatString {
  std::vector<std::string> texts{""};  ///< Before each value, and after the last.
  std::vector<bool> hexadecimal;       ///< For each value: `{:x}` and not `{}`.
};

/// Nothing if `format` has a brace that is not part of `{}`, `{:x}`, `{{` or `}}`.
inline std::optional<FormatString> parse_format(std::string_view format) {
  FormatString result;
  while (!format.empty()) {
    if (format.starts_with("{}") || format.starts_with("{:x}")) {
      result.hexadecimal.push_back(format[1] == ':');
      result.texts.emplace_back();
      format.remove_prefix(format.find('}') + 1);
      continue;
    }
    const bool is_brace = format[0] == '{' || format[0] == '}';
    if (is_brace && (format.size() < 2 || format[1] != format[0])) return std::nullopt;
    result.texts.back() += format[0];
    format.remove_prefix(is_brace ? 2 : 1);
  }
  return result;
}

}  // namespace weft::ir
