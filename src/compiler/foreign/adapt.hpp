#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/emit/spirv/spirv.hpp"
#include "compiler/foreign/tools.hpp"
#include "weft/reflection.hpp"

// Edits that fit a finished module to Weft's way of dispatching, and to one device.

namespace weft::foreign {

struct Adaptation {
  /// Adds a last binding: a uniform block of six u32, as `passes::offset_grid` describes them.
  bool split_grid = false;
  /// For a driver that lets each invocation index a table in its own way, though it does not say
  /// so.
  bool drops_non_uniform = false;
  /// For a stage of a pipeline, the number that each binding gets in place of its own.
  std::span<const std::size_t> numbers;
};

/// A valid module for Vulkan 1.2, and the capabilities that it declares.
struct Adapted {
  Words words;
  std::vector<std::uint32_t> capabilities;
};

/// Takes a module from `load_module`, with its reflection, in which each table has the size that it
/// is to run with. Afterwards binding number i of that reflection is binding i of set 0, and each
/// table has one more element, to which every index past its end leads.
Adapted adapt(const Words& words, const std::string& file, const Reflection& reflection,
              const Adaptation& adaptation);

/// Gives a module that was emitted with no float controls those of `options`.
Words with_float_controls(const Words& words, const emit::SpirvOptions& options);

}  // namespace weft::foreign
