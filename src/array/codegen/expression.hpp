#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array/evaluation/fusion.hpp"

namespace weft::arrays {

/// The WGSL type of a value of `type` in a register.
std::string_view register_name(DType type);

/// The WGSL type of an element of `type` in memory.
std::string_view memory_name(DType type);

/// The greatest finite value of f32 or f64, as a literal.
std::string_view largest_literal(DType type);

/// The WGSL for `value`, which is in the register of one type, in that of another.
std::string converted(std::string_view value, DType from, DType to);

/// Whether the WGSL for `steps` needs f16 enabled.
bool uses_f16(std::span<const Step> steps);

/// Writes element-wise WGSL, and keeps note of the functions of kernels/ that it needs.
class ExpressionWriter {
 public:
  /// The WGSL for `function` of up to three `arguments` of `type`.
  std::string call(Function function, DType type, std::span<const std::string> arguments);

  /// `fn element`, which takes one element of each leaf as it is in memory, and gives the result
  /// of `steps` as `result`. It reads a leaf that is a table by the function `pick_` and its name.
  std::string element_function(std::span<const Step> steps, DType result);

  /// The definitions that the text written so far relies on.
  std::string definitions() const;

 private:
  std::string value_of(std::span<const Step> steps, const Step& step);
  std::string call_defined(const Definition& definition, std::span<const std::string> arguments);

  std::vector<DType> needed_;
  std::vector<const Definition*> pasted_;
};

}  // namespace weft::arrays
