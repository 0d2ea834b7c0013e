#pragma once

#include <string>
#include <vector>

namespace weft {

/// For a program's `main`: makes the standard streams pass bytes unchanged and fail without a
/// signal, and gives the command line in UTF-8.
std::vector<std::string> start_console(int argc, const char* const* argv);

/// Sets a variable of this process, while it has no other thread.
void set_environment(const char* name, const char* value);

/// Whether standard error is a terminal that takes escape sequences.
bool errors_go_to_terminal();

}  // namespace weft
