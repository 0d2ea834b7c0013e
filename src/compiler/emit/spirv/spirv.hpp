#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/module.hpp"
#include "compiler/passes/tiles.hpp"

namespace weft::emit {

/// How a module's arguments arrive.
enum class SpirvArguments : std::uint8_t {
  /// Ordinary descriptors, at their `@group` and `@binding`, for any Vulkan 1.2 program to load.
  /// Those left out get the lowest free numbers of group 0. Immediates are the push constants.
  descriptors,
  /// One block of addresses, lengths and values, as `SpirvModule::arguments` describes it. Needs
  /// the features bufferDeviceAddress and shaderInt64. Push constants are read as u32 only.
  /// Textures and samplers are descriptors of group 0, each at its argument's number.
  addresses,
};

/// The float atomics that a device has in one kind of memory. The others are done on integers, by
/// compare-exchange where need be; for f64 that takes the 64-bit integer atomics.
struct SpirvFloatAtomics {
  bool add_f32 = false;  ///< shader...Float32AtomicAdd, with shader...Float32Atomics.
  bool add_f64 = false;  ///< shader...Float64AtomicAdd, with shader...Float64Atomics.
};

/// One of `VkPhysicalDeviceFloatControlsProperties`' groups of three.
struct SpirvFloatWidths {
  bool f16 = false;
  bool f32 = false;
  bool f64 = false;
};

/// Where one binding's argument goes.
struct SpirvArgument {
  // For `addresses`. Offsets are in bytes, from the start of the block.
  /// Whether the block holds the value itself, in WGSL's layout. Otherwise it holds a 64-bit device
  /// address, which is trusted to be aligned as the type is, or to the size of the largest run
  /// (at most `ir::widest_access`) that is moved to or from the binding.
  bool by_value = false;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;  ///< Of the value, or 8.
  /// The bytes of the length, in elements, of the runtime-sized array that ends the binding: 8 with
  /// `long_arrays`, otherwise 4; 0 if there is no such array.
  std::uint32_t length_size = 0;
  std::uint32_t length_offset = 0;

  // For a descriptor; both are 0 for an immediate.
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
};

/// What decides an argument's place in a block.
struct SpirvNeed {
  enum class Kind : std::uint8_t { value, address, handle } kind;
  std::uint64_t size = 0, align = 1;  ///< Of a value.
  bool runtime_sized = false;         ///< Whether a length goes with an address.
};

/// Where arguments go, for `addresses`.
struct SpirvBlock {
  std::vector<SpirvArgument> arguments;
  std::uint32_t size = 0;
};

/// One place for each of `needs`. `entry` is for the error if they are too large.
SpirvBlock lay_out_block(std::span<const SpirvNeed> needs, bool long_arrays,
                         std::string_view entry);

/// What a module is made for. The defaults ask nothing optional of a device. The capabilities for
/// 8-, 16- and 64-bit types, their storage, and subgroups are declared when the module uses them.
struct SpirvOptions {
  SpirvArguments arguments = SpirvArguments::descriptors;
  std::vector<std::string> unchecked;  ///< Variables that get no bounds checks.
  bool fast_math = false;              ///< Allows reassociation, and the device's own functions.
  bool validate = false;               ///< Runs the IR's validator after every pass.

  // For `addresses` only.
  bool long_arrays = false;  ///< A runtime-sized array may have 2^31 elements or more.
  bool split_grid = false;   ///< Adds a last binding, by value: see `passes::offset_grid`.
  bool aliased = false;      ///< A binding that is written may overlap another binding.
  /// For each binding, whether a uniform or immediate is in a buffer rather than passed by value.
  /// Entries that are missing count as false.
  std::vector<bool> in_buffer;
  /// The places of the bindings in a block that other modules share, in place of `in_buffer`.
  std::optional<SpirvBlock> block;
  std::uint32_t max_push_constant_bytes = 128;

  // What the device has, and has enabled.
  std::uint32_t subgroup_size = 0;  ///< If subgroups are sure to be this many invocations in a row.
  SpirvFloatAtomics storage_atomics;
  SpirvFloatAtomics workgroup_atomics;
  SpirvFloatWidths preserves_specials;    ///< shaderSignedZeroInfNanPreserveFloat...
  SpirvFloatWidths preserves_subnormals;  ///< shaderDenormPreserveFloat..., as far as independent.
  SpirvFloatWidths rounds_to_nearest;     ///< shaderRoundingModeRTEFloat...
  /// Whether, as on a GPU, f32 quotients and roots are approximate and fma rounds once. They are
  /// then corrected, unless `fast_math`.
  bool approximates_division = false;
  bool is_llvmpipe = false;  ///< Works around the faults of Mesa's software driver.
  passes::TileTarget tiles;  ///< Its cooperative matrices, and the width of its subgroups.
};

/// A SPIR-V 1.5 module, and how to call it.
struct SpirvModule {
  std::vector<std::uint32_t> words;
  std::string entry;                     ///< The entry point's name.
  std::vector<SpirvArgument> arguments;  ///< One for each binding, in order.
  std::uint32_t block_size = 0;          ///< For `addresses`: a multiple of 4, and possibly 0.
  /// False if the block is the push constants. True if it is too large for that: it then lies in
  /// device memory at a multiple of 16, and the 8 bytes of its address are the push constants.
  bool block_in_memory = false;
};

/// Takes a module as a front end made it, runs the passes on it in place, and encodes it.
SpirvModule spirv(ir::Module& module, const SpirvOptions& options = {});

}  // namespace weft::emit
