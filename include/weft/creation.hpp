#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/array.hpp"

// More ways to make an array, beside those of weft/ops.hpp. A `_like` function takes the shape of
// `model`, and its type unless another is given.

namespace weft {

/// An array that is meant to be written; Weft fills it with zeros.
Array empty(const Shape& shape, DType dtype = DType::f32);
/// The same, like `model`.
Array empty_like(const Array& model, std::optional<DType> dtype = {});
/// Zeros, like `model`.
Array zeros_like(const Array& model, std::optional<DType> dtype = {});
/// Ones, like `model`.
Array ones_like(const Array& model, std::optional<DType> dtype = {});
/// `value` in every element, like `model`.
Array full_like(const Array& model, Number value, std::optional<DType> dtype = {});

/// The form of the result of `eye`.
struct EyeOptions {
  std::optional<std::int64_t> columns{};  ///< By default as many as rows.
  std::int64_t k = 0;                     ///< The diagonal, counted upward from the main one.
  DType dtype = DType::f32;
};

/// A matrix of zeros with ones on one diagonal.
Array eye(std::int64_t rows, const EyeOptions& options = {});

/// The form of the result of `linspace`.
struct LinspaceOptions {
  bool endpoint = true;      ///< Whether `stop` is the last number, or is one step past it.
  DType dtype = DType::f64;  ///< An integer type rounds down.
};

/// `count` evenly spaced numbers from `start` to `stop`.
Array linspace(double start, double stop, std::int64_t count, const LinspaceOptions& options = {});

/// The order of a grid's axes.
enum class GridOrder : std::uint8_t {
  xy,  ///< The first two are swapped, so that x runs along a row.
  ij,  ///< Axis i goes with vector i.
};

/// For each of `vectors`, its coordinate at every point of the grid that they span.
std::vector<Array> meshgrid(const std::vector<Array>& vectors, GridOrder order = GridOrder::xy);

/// `x` with zeros above diagonal `k` of its last two axes.
Array tril(const Array& x, std::int64_t k = 0);
/// `x` with zeros below diagonal `k` of its last two axes.
Array triu(const Array& x, std::int64_t k = 0);

}  // namespace weft
