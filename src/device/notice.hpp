#pragma once

#include <string_view>

namespace weft::detail {

/// Hands `message` to the user's notice handler, if there is one. Hold no lock: it may call Weft.
void notify(std::string_view message);

}  // namespace weft::detail
