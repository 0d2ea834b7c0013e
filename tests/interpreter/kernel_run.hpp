#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "interpreter/interpreter.hpp"

namespace weft::interpreter {

using Words = std::vector<std::uint32_t>;
using Grid = std::array<std::uint32_t, 3>;

/// One way to run a kernel.
struct Mode {
  bool strict = false;
  bool lowered = false;  ///< After all the passes that a GPU's code goes through.
  std::uint32_t subgroup_size = 32;
};

/// The modes that must agree on a kernel that strays out of bounds.
inline constexpr Mode forgiving_modes[] = {
    {}, {.lowered = true}, {.strict = true, .lowered = true}};
/// The modes that must agree on a correct kernel.
inline constexpr Mode all_modes[] = {
    {}, {.strict = true}, {.lowered = true}, {.strict = true, .lowered = true}};

std::string describe(const Mode& mode);

/// WGSL, from the file "test.wgsl", whose bindings are given by name.
class TestKernel {
 public:
  TestKernel(const std::string& source, const Mode& mode);

  /// Entries that the kernel does not use are ignored.
  void run(const std::map<std::string, std::span<std::byte>>& bindings,
           const Grid& groups = {1, 1, 1}) const;

  /// Binds `src`, and `count` zeros as `dst`, and returns what `dst` holds afterwards.
  Words output(std::size_t count, Words src = {}, const Grid& groups = {1, 1, 1}) const;

 private:
  std::vector<std::string> names_;
  Program program_;
};

/// A whole kernel. `body` begins on line 2, and sees `src` and `dst`, arrays of u32, the built-in
/// values `me` (the local index), `group` and `id` (the global one), and `declarations`.
std::string kernel_source(std::uint32_t workgroup_size, const std::string& body,
                          const std::string& declarations = {});

inline std::span<std::byte> bytes_of(Words& words) {
  return std::as_writable_bytes(std::span(words));
}

}  // namespace weft::interpreter
