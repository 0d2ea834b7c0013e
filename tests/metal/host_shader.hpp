#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "backends/metal/portable/tables.hpp"

// Emitted source, compiled as C++ behind stand_in/metal_stdlib.

namespace weft::metal::test {

/// A table of buffers in host memory, where a handle is an address. It has no textures.
class HostTables : public Tables {
 public:
  HostTables();
  void* buffer(std::size_t slot) const { return buffers_.at(slot); }

 private:
  void set_buffer(const hal::Range& range, std::uint32_t slot) override;
  void set_bytes(const void* bytes, std::uint64_t size, std::uint32_t slot) override;
  void set_view(const hal::View& view, std::uint32_t slot) override;
  void set_sampler(const hal::Sampler& sampler, std::uint32_t slot) override;
  std::uint64_t use_by_address(const hal::Range& range, bool writes) override;

  std::array<void*, emit::msl_buffer_slots> buffers_{};
  std::array<std::vector<std::byte>, emit::msl_buffer_slots> values_;
};

/// An entry point that runs on the host, under UBSan.
class HostShader final : public hal::Program {
 public:
  /// The place of the value for each attribute, such as "vertex_id" or "stage_in".
  using Inputs = std::map<std::string, void*>;

  explicit HostShader(Code code);

  const Code& code() const { return code_; }
  /// What `run` takes: only the source's own attributes say what each parameter is.
  std::vector<void*> arguments(const HostTables& tables, const Inputs& inputs) const;
  /// Runs one invocation, inside `run_workgroup`. `result` has room for its outputs.
  void run(std::span<void* const> arguments, void* result = nullptr) const {
    run_(arguments.data(), result);
  }

 private:
  Code code_;
  std::vector<std::string> attributes_;
  void (*run_)(void* const*, void*) = nullptr;
};

/// Each shader costs a run of the compiler, so only scripts/full/metal takes all of them.
bool is_full();

/// Whether `text` compiles, textures and all. The compiler prints its errors.
bool compiles(const std::string& text);

/// The Clang for `keeps_address_spaces`; empty if there is none.
std::string find_clang();

/// Whether it also compiles where `device`, `constant`, `threadgroup` and `thread` are disjoint.
bool keeps_address_spaces(const std::string& clang, const std::string& text);

}  // namespace weft::metal::test
