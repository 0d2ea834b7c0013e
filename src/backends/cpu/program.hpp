#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "backends/cpu/image.hpp"
#include "backends/cpu/target.hpp"
#include "base/pages.hpp"
#include "hal/program.hpp"

namespace weft::cpu {

/// An argument, as machine code takes it.
struct Binding {
  const std::byte* address = nullptr;
  std::uint64_t length = 0;
};

/// All that is kept of a compiled kernel.
struct Code {
  Image image;
  std::uint64_t scratch_bytes = 0;  ///< As in `emit::LlvmSource`.
  std::uint64_t group_cost = 0;     ///< As in `emit::LlvmSource`.

  /// Takes a module as a front end made it. After an `unsupported` error it can still be
  /// interpreted.
  static Code compile(ir::Module& module, const hal::ProgramOptions& options, const Target& target);
  /// The inverse of `encoded`; an `io` error if it is not such.
  static Code decode(std::string_view bytes);
  std::string encoded() const;
};

/// A kernel in executable memory.
class Program final : public hal::Program {
 public:
  explicit Program(const Code& code);

  /// Runs a grid over `bytes` bytes of arguments to its end. One thread at a time may call it.
  void run(std::span<const Binding> bindings, const std::array<std::uint32_t, 3>& groups,
           std::uint64_t bytes) const;

 private:
  struct Launch;
  using Entry = void(const Binding*, std::byte*, const std::uint32_t*, std::uint32_t, std::uint32_t,
                     std::uint32_t, std::uint32_t);

  void run_with_loops(const Launch& launch, std::uint64_t count, std::uint64_t bytes) const;

  ExecutablePages pages_;
  Entry* entry_;
  std::uint64_t scratch_bytes_;
  std::uint64_t group_cost_;
  /// The largest dispatch that has proved too short to share out, if none as small has not.
  mutable struct {
    std::uint64_t groups = 0;
    std::uint64_t bytes = 0;
  } brief_;
};

}  // namespace weft::cpu
