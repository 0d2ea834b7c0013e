#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/format.hpp"

namespace weft::cli {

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
  const std::string text = formatted("{}\n", line);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace weft::cli
