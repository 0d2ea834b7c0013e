#pragma once

namespace weft::cli {

/// Parses the command line, does what it asks, and returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace weft::cli
