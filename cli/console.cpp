#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>

#include "base/console.hpp"
#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::cli {
namespace {

bool wants_colour() {
  return errors_go_to_terminal() && !environment("NO_COLOR") && environment("TERM") != "dumb";
}

/// A line with its label, and the place before that, picked out as compilers do.
std::string coloured(std::string_view line) {
  const auto painted = [&](std::size_t first, std::size_t size, std::string_view colour) {
    return formatted("\x1b[1m{}\x1b[{}m{}\x1b[0m{}", line.substr(0, first), colour,
                     line.substr(first, size), line.substr(first + size));
  };
  const std::size_t indent = line.find_first_not_of(" \t");
  if (indent != line.npos && line.substr(indent) == "^") return painted(indent, 1, "32");
  if (indent != 0) return std::string(line);
  constexpr std::pair<std::string_view, std::string_view> labels[] = {
      {": error:", "31"}, {": warning:", "35"}, {": note:", "36"}};
  for (const auto& [label, colour] : labels) {
    const std::size_t at = line.find(label);
    if (at != line.npos) return painted(at + 2, label.size() - 2, colour);
  }
  return line.starts_with("weft:") ? painted(0, 5, "1") : std::string(line);
}

}  // namespace

void print(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    fail(ErrorCode::io, "cannot write to standard output: {}",
         std::generic_category().message(errno));
  }
}

void tell(std::string_view line) {
  static const bool colour = wants_colour();
  std::string text;
  for (std::size_t first = 0, end = 0; end != line.npos; first = end + 1) {
    end = line.find('\n', first);
    const std::string_view part = line.substr(first, end - first);
    text += colour ? coloured(part) : std::string(part);
    text += '\n';
  }
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace weft::cli
