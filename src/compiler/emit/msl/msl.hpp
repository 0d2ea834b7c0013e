#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::emit {

/// The entries in one stage's table of buffers.
constexpr std::uint32_t msl_buffer_slots = 31;

/// What a module is printed for. The defaults give source for use outside Weft, on any Mac.
struct MslOptions {
  std::vector<std::string> unchecked;  ///< Variables that get no bounds checks.
  bool fast_math = false;
  bool portable_math = false;  ///< Uses Weft's math functions even where Metal has its own.
  bool validate = false;       ///< Runs the IR's validator after every pass.
  bool long_arrays = false;    ///< A runtime-sized array may have 2^31 elements or more.
  bool split_grid = false;     ///< Adds a last binding, by value: see `passes::offset_grid`.
  bool aliased = false;        ///< A binding that is written may overlap another binding.
  /// For each binding, whether a uniform or immediate is in the `device` address space, where it
  /// needs only its own alignment, rather than in `constant`. Missing entries count as false.
  std::vector<bool> in_buffer;
  std::uint32_t buffer_slots =
      msl_buffer_slots;             ///< How many of them, from 0, the bindings may take.
  std::uint32_t subgroup_size = 0;  ///< If subgroups are sure to be this many invocations in a row.
  bool emulates_subgroups = false;  ///< Makes subgroups of that size out of workgroup memory.
  bool draws_points = false;        ///< Whether a vertex function must give a point size.
};

/// Where one binding's argument goes. Offsets are in bytes from the start of the block.
struct MslArgument {
  static constexpr std::uint32_t no_slot = ~0U;

  /// In the table of buffers, of textures or of samplers. Without one, the block has the value or
  /// the buffer's GPU address at `offset`.
  std::uint32_t slot = no_slot;
  std::uint32_t offset = 0;
  /// The bytes of the length, in elements, of the runtime-sized array that ends the binding: 8 with
  /// `long_arrays`, otherwise 4; 0 if there is no such array.
  std::uint32_t length_size = 0;
  std::uint32_t length_offset = 0;
};

/// How to call an entry point. Bindings take slots in the order of their declarations, and the
/// lengths of their arrays follow in one more buffer, the block. Metal has few slots and forbids
/// buffers in them to overlap, so where either is in the way the block has every buffer and value.
struct MslInterface {
  std::vector<MslArgument> arguments;  ///< One for each binding, in order.
  std::uint32_t block_slot = 0;
  std::uint32_t block_size = 0;  ///< 0 if there is no block.
};

/// Source in the Metal Shading Language 3.0, or 3.2 if it has ordered atomics.
struct MslSource {
  std::string text;
  std::string entry;  ///< The function's name.
  MslInterface interface;
};

/// Takes a module of any stage as a front end made it, runs the passes on it in place, and prints
/// it. Throws `unsupported` if it needs what the language lacks.
MslSource msl(ir::Module& module, const MslOptions& options = {});

}  // namespace weft::emit
