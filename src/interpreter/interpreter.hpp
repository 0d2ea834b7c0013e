#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "compiler/ir/module.hpp"

// Runs IR on the calling thread, with the same result every time. It is the reference for what a
// kernel means.

namespace weft::interpreter {

/// How a `Program` behaves.
struct Options {
  /// Makes a stray access, a data race, a divergent barrier or a false assertion an
  /// `ErrorCode::kernel_fault`. Otherwise a load out of bounds gives zero and a store is dropped.
  bool strict = false;
  std::uint32_t subgroup_size = 32;  ///< A power of two from 4 to 128.
};

/// A kernel that is ready to run. Copies are cheap, and share the translated code.
class Program {
 public:
  /// Takes a module as a front end made it, or after any passes. Throws `limit_exceeded` if one
  /// workgroup would need more than a gibibyte.
  explicit Program(std::unique_ptr<ir::Module> module, const Options& options = {});

  /// Runs a grid of workgroups. `bindings` has the bytes of each global that `is_binding`, in
  /// order: they may be empty, unaligned or overlapping, and only `read_write` storage is written.
  /// Nothing outside them is touched. Several threads may call this at once.
  void run(std::span<const std::span<std::byte>> bindings,
           const std::array<std::uint32_t, 3>& groups) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace weft::interpreter
