#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "weft/adapter.hpp"
#include "weft/compile.hpp"

namespace weft {

/// A source that was compiled with the program. CMake's `weft_add_shaders` generates a header with
/// one, and `Device::kernel` takes it.
class Shader {
 public:
  /// One entry point as `compile_source` gives it, for Weft or any other program to use.
  struct Form {
    Target target;
    std::string_view entry;
    std::span<const std::uint32_t> words;  ///< Of SPIR-V.
    std::string_view text;                 ///< Of any other target.
  };
  /// The source, or a module that it imports.
  struct File {
    std::string_view name;
    std::string_view text;
  };
  /// The value that an override was compiled with.
  struct Constant {
    std::string_view name;
    Number value;
  };
  /// One kernel in Weft's own format, for one kind of device.
  struct Prepared {
    std::string_view entry;
    std::string_view profile;
    std::string_view bytes;
  };

  /// The form of an entry point for `target`, or null if there is none. `entry` may be empty if the
  /// source has only one, or only one kernel.
  const Form* form(Target target, std::string_view entry = {}) const;
  /// The form that a back end takes; null if there is none, or if it works from the source.
  const Form* form(Backend backend, std::string_view entry = {}) const;

  Language language = Language::wgsl;
  std::string_view default_entry;
  std::span<const File>
      files;  ///< The source is first. That of GLSL has no text: it is in `forms`.
  std::span<const Constant> constants;
  std::span<const Form> forms;
  std::span<const Prepared> prepared;
  std::string_view compiler;  ///< Names the build of Weft that can read `prepared`.
};

/// An element of a generated structure's array that takes `Stride` bytes, as a `vec3` does.
template <class T, std::size_t Stride>
struct Padded {
  T value{};
  std::array<std::byte, Stride - sizeof(T)> padding{};
};

}  // namespace weft
