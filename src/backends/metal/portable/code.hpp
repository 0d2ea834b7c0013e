#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/emit/msl/msl.hpp"
#include "hal/device.hpp"

// This folder is the part of the driver that does not call Metal, so tests run it on any system.

namespace weft::metal {

/// The most bytes that an encoder takes as a value.
constexpr std::uint32_t most_value_bytes = 4096;

/// The invocations in a subgroup.
constexpr std::uint32_t subgroup_size = 32;

/// Apple's GPUs have subgroups of that size. On others the size changes from kernel to kernel.
enum class Subgroups : std::uint8_t { native, emulated };

/// What a GPU can do with these, given Metal's limits for a threadgroup. It has no name or memory.
AdapterInfo abilities(Subgroups subgroups, std::uint64_t threads, std::uint64_t threadgroup_bytes);

/// The traits of the GPU called `name`.
hal::Traits traits_of(std::string_view name);

/// How an entry point of any stage takes its arguments.
struct Signature {
  emit::MslInterface interface;
  std::vector<bool> writes;  ///< For each binding.
};

/// An entry point as source. Metal keeps a cache of what it has compiled, so Weft saves only this.
struct Code {
  std::string text;
  std::string entry;
  Signature signature;
  std::array<std::uint32_t, 3> workgroup_size{};
  bool fast_math = false;

  std::string to_bytes() const;
  static Code from_bytes(std::string_view bytes);
};

/// Takes a module as a front end made it. Only a kernel's subgroups can be emulated.
Code translate(ir::Module& module, const hal::ProgramOptions& options, Subgroups subgroups,
               bool draws_points = false);

}  // namespace weft::metal
