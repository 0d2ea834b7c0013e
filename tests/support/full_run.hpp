#pragma once

#include <cstdlib>
#include <string_view>

namespace weft::test {

/// Whether `WEFT_FULL_TESTS=1` asks for the long sweeps and the large arrays.
inline bool is_full_run() {
  const char* full = std::getenv("WEFT_FULL_TESTS");
  return full != nullptr && std::string_view(full) == "1";
}

}  // namespace weft::test
