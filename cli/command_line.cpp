#include "cli/command_line.hpp"

#include <cstdio>

namespace weft::cli {

int run_command_line(int /*argc*/, const char* const* /*argv*/) {
  std::fputs("weft: no commands are built in\n", stderr);
  return 2;
}

}  // namespace weft::cli
