#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "weft/array.hpp"

namespace weft {

/// How to read the source of an `ElementwiseFunction`.
struct FunctionOptions {
  std::string entry{};                 ///< The function to call; by default the source's last.
  std::string file = "function.wgsl";  ///< The source's name in messages.
};

/// A WGSL function of scalars as a function of arrays, which fuses like a built-in one:
///
///     ElementwiseFunction softplus("fn softplus(x: f32) -> f32 { return log1p(exp(x)); }");
///     Array total = sum(softplus(a - b));
///
/// It has 1 to 9 parameters. Those and its result are scalars, or `vec2<f32>` and `vec2<f64>` for
/// complex numbers. The source may declare other functions, constants, aliases and structures,
/// whose names are its own, but no variables or overrides.
class ElementwiseFunction {
 public:
  /// Checks `source` at once; an error points at its line and column.
  explicit ElementwiseFunction(std::string_view source, const FunctionOptions& options = {});

  /// The lazy result for arrays and numbers, which are broadcast together. Each is converted to
  /// its parameter's type; it is an error if that is of a lower kind (boolean, integer, float,
  /// complex).
  template <class... Operands>
  Array operator()(const Operands&... operands) const {
    const Operand list[] = {Operand(operands)...};
    return call(list);
  }
  /// The same, from operands gathered at run time.
  Array call(std::span<const Operand> operands) const;

  /// The function's name in the source.
  std::string_view name() const;
  /// The types of its parameters.
  std::span<const DType> parameters() const;
  /// The type of its result.
  DType result() const;

 private:
  std::uint32_t number_;
};

}  // namespace weft
