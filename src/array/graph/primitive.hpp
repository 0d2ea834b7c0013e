#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array/graph/geometry.hpp"
#include "weft/array.hpp"

// Operations with kernels of their own, such as scans and matrix products. They are as lazy as the
// others, but the fuser evaluates their inputs first and reads their results from memory, unless
// they take that work in as an inset.

namespace weft::arrays {

/// Element-wise work that a primitive's kernel does itself.
struct Inset {
  std::string name;                   ///< For profiles, such as "add,maximum.f32".
  std::string source;                 ///< WGSL to paste in.
  bool uses_f16 = false;              ///< Whether `source` needs that enabled.
  DType dtype = DType::f32;           ///< Of its values.
  int cost = 0;                       ///< Of one of them.
  std::vector<Argument> arguments;    ///< For the variables of `source`.
  std::shared_ptr<const void> owner;  ///< Of what they refer to.
};

/// Work that makes a primitive's input. It defines `fn prologue(run: prologue_Index)`, which gives
/// `prologue_RUN` elements as `memory_name(dtype)`. All its names start with "prologue".
using Prologue = Inset;

/// Work on a primitive's results, before they are stored. It defines `fn epilogue(row:
/// epilogue_Index, column: epilogue_Index, value)`. `column` is along the result's last axis, and
/// `row` counts over the others. It takes a result as `register_name` of the primitive's type, and
/// gives `memory_name(dtype)`. All its names start with "epilogue".
using Epilogue = Inset;

/// An input of a primitive, on the device that runs it.
struct Placed {
  RawBuffer buffer;  ///< All of its storage, padded to whole runs unless the user supplied it.
  DType dtype = DType::f32;
  Shape shape;
  Walk walk;            ///< Through `buffer`, in elements.
  bool aligned = true;  ///< Whether `buffer` starts where the widest access can.
  /// If set, it stands for `buffer`, and makes runs that divide the power of two that it is given.
  std::function<Prologue(int most_run)> prologue{};
};

/// Queues the work that writes every element of `output` in C order. `output` is not empty, starts
/// with arbitrary contents and is padded to whole runs. The caller holds `lock_graph`.
using Launcher = std::function<void(const Device& device, std::span<const Placed> inputs,
                                    const RawBuffer& output)>;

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
  bool takes_prologue = false;  ///< For its first input.
};

/// The lazy result of `launch` on `inputs`. Errors name `operation`. One that costs more than a few
/// dozen additions for each element gives their rough total as `operations`, for "auto" to weigh.
Array make_primitive(std::string_view operation, DType dtype, Shape shape,
                     std::span<const Array> inputs, Launcher launch, double operations = 0,
                     FusedLauncher fused = {});

/// The same, for a `launch` that reads its first input once or twice, and can take it as a
/// prologue.
Array make_fusing_primitive(std::string_view operation, DType dtype, Shape shape,
                            std::span<const Array> inputs, Launcher launch);

}  // namespace weft::arrays
