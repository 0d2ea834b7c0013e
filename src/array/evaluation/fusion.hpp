#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "array/graph/storage.hpp"

namespace weft::arrays {

/// The most arrays that one program reads.
inline constexpr std::size_t most_leaves = 16;

/// One value of a fused expression. Steps hold no size, address or number.
struct Step {
  /// Where the value comes from.
  enum class Source : std::uint8_t { leaf, number, function };

  Function function = Function::copy;
  Source source = Source::function;
  DType takes = DType::f32;  ///< The type that a function's arguments are converted to.
  DType gives = DType::f32;
  /// Earlier steps for a function; otherwise the first is the place of the leaf or the number.
  std::array<std::uint8_t, most_arguments> arguments{};
};

/// An array that a fused expression reads.
struct Leaf {
  StoragePtr storage;
  Walk walk;               ///< Over the program's `shape`.
  bool positions = false;  ///< Whether each element is its own position, and so needs no memory.
  bool table = false;      ///< As in `Input`.
};

/// An expression to compute at each index of `shape`.
struct Program {
  Shape shape;
  std::vector<Step> steps;   ///< The last is the result.
  std::vector<Leaf> leaves;  ///< Those that are pending must be evaluated before the program runs.
  std::vector<std::uint64_t> numbers;
  int cost = 0;  ///< The sum of its functions' costs.
};

/// The program that gives the elements of `storage` along `walk`, over a `shape` that is not empty.
/// It takes in as much of the pending graph as one kernel should hold.
Program fuse(const Shape& shape, const StoragePtr& storage, const Walk& walk);

}  // namespace weft::arrays
