#include "jobs/kernels.hpp"

#include <algorithm>
#include <string>

#include "base/source.hpp"
#include "compiler/language.hpp"
#include "device/kernel_state.hpp"

namespace weft::jobs {
namespace {

/// The length of the comment that `text` starts with; 0 if there is none, or it never ends.
std::size_t comment_length(std::string_view text) {
  std::size_t end = 2;
  if (text.starts_with("//")) {
    while (end < text.size() && line_break_length(text.substr(end)) == 0) ++end;
    return end;
  }
  if (!text.starts_with("/*")) return 0;
  for (int depth = 1; depth > 0;) {
    if (end >= text.size()) return 0;
    const std::string_view pair = text.substr(end, 2);
    const int change = pair == "/*" ? 1 : pair == "*/" ? -1 : 0;
    depth += change;
    end += change == 0 ? 1 : 2;
  }
  return end;
}

/// The length of the string that `text` starts with, as `print` takes; else 1.
std::size_t kept_length(std::string_view text) {
  if (text[0] != '"') return 1;
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

/// WGSL with one space for each run of blanks and comments.
std::string compacted(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool blank = std::string_view(" \t\r\n").find(text[0]) != std::string_view::npos;
    const std::size_t skipped = blank ? 1 : comment_length(text);
    const std::size_t length = skipped > 0 ? skipped : kept_length(text);
    if (skipped == 0) {
      result += text.substr(0, length);
    } else if (!result.empty() && result.back() != ' ') {
      result += ' ';
    }
    text.remove_prefix(length);
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

}  // namespace

Kernel build_kernel(const Device& device, std::string_view source, KernelOptions options,
                    const ExecutorConfig& config) {
  const auto build = [&](std::string_view text) {
    return config.shader_cache ? device.kernel(text, options)
                               : detail::compile_afresh(device, text, options);
  };
  if (config.shader_optimization == ShaderOptimization::debug) {
    options.unchecked.clear();
    options.fast_math = false;
  }
  if (config.shader_optimization != ShaderOptimization::size ||
      language_of(source, options) != Language::wgsl) {
    return build(source);
  }
  try {
    return build(compacted(source));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_source) throw;
  }
  return build(source);  // For an error with the lines that the user wrote.
}

}  // namespace weft::jobs
