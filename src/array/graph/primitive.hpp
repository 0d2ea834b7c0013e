#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array/graph/geometry.hpp"
#include "weft/array.hpp"

// Operations with kernels of their own, such as scans and matrix products. They are as lazy as the
// others, but the fuser evaluates their inputs first and reads their results from memory.

namespace weft::arrays {

/// An input of a primitive, on the device that runs it.
struct Placed {
  RawBuffer buffer;  ///< All of its storage, padded to whole runs unless the user supplied it.
  DType dtype = DType::f32;
  Shape shape;
  Walk walk;            ///< Through `buffer`, in elements.
  bool aligned = true;  ///< Whether `buffer` starts where the widest access can.
};

/// Queues the work that writes every element of `output` in C order. `output` is not empty, starts
/// with arbitrary contents and is padded to whole runs. The caller holds `lock_graph`.
using Launcher = std::function<void(const Device& device, std::span<const Placed> inputs,
                                    const RawBuffer& output)>;

/// Element-wise work on a primitive's results, for its kernel to do before it stores them.
struct Epilogue {
  std::string name;  ///< For profiles, such as "add,maximum.f32".
  /// WGSL that defines `fn epilogue(row: epilogue_Index, column: epilogue_Index, value)`. `column`
  /// is along the result's last axis, and `row` counts over the others. It takes a result as
  /// `register_name` of the primitive's type, and gives `memory_name(dtype)`. All the names that it
  /// declares start with "epilogue".
  std::string source;
  bool uses_f16 = false;            ///< Whether `source` needs that enabled.
  DType dtype = DType::f32;         ///< Of the output.
  std::vector<Argument> arguments;  ///< For the variables of `source`.
};

/// A `Launcher` that stores each result through `epilogue`; or else it queues nothing, and gives
/// false.
using FusedLauncher = std::function<bool(const Device& device, std::span<const Placed> inputs,
                                         const RawBuffer& output, const Epilogue& epilogue)>;

/// What an `Operation` of the form `primitive` does.
struct Primitive {
  std::vector<Shape> shapes;  ///< Of the inputs.
  Launcher launch;
  FusedLauncher fused;  ///< May be empty.
  double operations = 0;
};

/// The lazy result of `launch` on `inputs`. Errors name `operation`. One that costs more than a few
/// dozen additions for each element gives their rough total as `operations`, for "auto" to weigh.
Array make_primitive(std::string_view operation, DType dtype, Shape shape,
                     std::span<const Array> inputs, Launcher launch, double operations = 0,
                     FusedLauncher fused = {});

}  // namespace weft::arrays
