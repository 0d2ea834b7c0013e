#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/source.hpp"
#include "weft/kernel_options.hpp"
#include "weft/reflection.hpp"

namespace weft::hal {

/// Code that does not come as IR. One program of it serves every variant but `split_grid`.
struct NativeCode {
  enum class Form : std::uint8_t {
    spirv,     ///< `words`, with the sizes that its tables run with in `reflection`.
    cuda,      ///< `source`. `reflection` has the names that its text shows, and no types.
    prepared,  ///< `bytes`, which a back end made for `profile`, as the commonest variant.
  };

  Form form;
  const Source& source;
  const KernelOptions& options;
  Reflection& reflection;  ///< The back end adds what only it knows.
  bool split_grid = false;
  std::span<const std::uint32_t> words;
  std::string_view profile;  ///< A kind of device, such as "sm_90".
  std::string_view bytes;
};

}  // namespace weft::hal
