#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "array/graph/primitive.hpp"
#include "weft/semiring.hpp"

// Matrix products on a device. The caller holds `lock_graph`.

namespace weft::arrays {

/// How a product's elements are multiplied and added.
struct Arithmetic {
  DType type = DType::f32;  ///< Of both factors and of the result; sums have its `wide_type`.
  Semiring::Kind kind = Semiring::Kind::probability;
  std::string name;    ///< The semiring's.
  std::string source;  ///< From `semiring_source`.
  bool tf32 = false;   ///< Whether f32 factors may be rounded to ten bits of fraction.

  bool is_ordinary() const { return kind == Semiring::Kind::probability; }
  /// Whether a term costs a few instructions, so that many can be unrolled.
  bool is_cheap() const {
    return kind != Semiring::Kind::log && kind != Semiring::Kind::negated_log;
  }
};

/// A batch of matrices in memory. Strides are in elements.
struct Factor {
  RawBuffer buffer;
  bool aligned = true;  ///< As in `Placed`.
  std::int64_t offset = 0;
  std::int64_t count = 0;  ///< The rows of a left factor, or the columns of a right one.
  std::int64_t outer = 0;  ///< From one of those to the next.
  std::int64_t deep = 0;   ///< From one term of a sum to the next.
  Strides batch;
};

/// A batch of products, none of whose lengths is 0. The results are dense, in C order.
struct Product {
  /// From two inputs of the shapes (batch..., rows, depth) and (batch..., depth, columns).
  Product(const Arithmetic& arithmetic, std::span<const Placed> inputs);

  const Arithmetic& arithmetic;
  Shape batch;  ///< Collapsed, with at least one axis.
  std::int64_t depth = 0;
  Factor left;
  Factor right;

  std::int64_t rows() const { return left.count; }
  std::int64_t columns() const { return right.count; }
  std::int64_t matrices() const { return count_of(batch); }
  std::int64_t results() const { return matrices() * rows() * columns(); }
  /// The terms of all its sums.
  double terms() const { return static_cast<double>(results()) * static_cast<double>(depth); }
};

/// Queues `product` in the fastest way known. With an `epilogue`, it gives false and queues nothing
/// if a second kernel would be faster.
bool launch_product(const Device& device, const Product& product, const RawBuffer& output,
                    const Epilogue* epilogue = nullptr);

}  // namespace weft::arrays
