#pragma once

#include <string_view>

namespace weft::cli {

/// Writes results to standard output. A failure shows in `flush_output`.
void print(std::string_view text);

/// Throws if any of what went to standard output could not be written.
void flush_output();

/// Writes one line for people to standard error, in colour if that is a terminal.
void tell(std::string_view line);

}  // namespace weft::cli
