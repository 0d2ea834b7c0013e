#pragma once

#include <functional>
#include <string_view>

namespace weft {

/// Receives things worth telling a person, such as that "auto" found no GPU and uses the CPU.
/// Without a handler they are dropped: the library never prints.
void set_notice_handler(std::function<void(std::string_view message)> handler);

}  // namespace weft
