#pragma once

#include <functional>
#include <string_view>

namespace weft {

/// Receives each line that a kernel's `print` makes, without a line end, on the thread that ran the
/// kernel and before its `run` returns. Without a handler the lines go to standard output.
void set_print_handler(std::function<void(std::string_view line)> handler);

}  // namespace weft
