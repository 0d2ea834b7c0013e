#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/emit/llvm/arithmetic.hpp"
#include "compiler/emit/llvm/llvm.hpp"

// A gang is the invocations that run together, one in each lane of a vector.

namespace weft::simd {

/// Lane i has `base + i * stride`, wrapped as the type does. Only 32- and 64-bit integers have a
/// stride other than 0.
struct Pattern {
  Operand base;  ///< A scalar. None if there is no pattern.
  std::uint64_t stride = 0;
  /// A scalar condition, without which the pattern says nothing; none if it always holds.
  Operand holds;
  int zeros = 0;  ///< The low bits of `base` that are known to be 0.
  /// If there is a `root`, `base` is that plus `addend`. Addresses can then share one register.
  Operand root;
  std::uint32_t addend = 0;
};

/// One scalar of the IR, in all the lanes of a gang.
struct Value {
  ir::Scalar scalar = ir::Scalar::boolean;
  Pattern pattern;
  /// The vector, as `Gang::held` gives it; none if the pattern always holds.
  Operand lanes;
  std::optional<ir::Bits> constant;

  bool is_exact() const { return !lanes; }
  bool is_uniform() const { return is_exact() && pattern.stride == 0; }
  bool is(ir::Bits bits) const { return constant == bits; }
};

/// Computes with values, in scalar registers wherever their patterns allow.
class Gang {
 public:
  Gang(const emit::VectorTarget& target, std::uint32_t width) : target(target), width(width) {
    code.converts_halves = target.converts_halves;
    code.fuses = target.fuses;
  }

  Code code;
  const emit::VectorTarget& target;
  const std::uint32_t width;  ///< The lanes; a power of two.
  Rounding rounding = Rounding::exact;

  static Value constant(ir::Scalar scalar, ir::Bits bits);
  static Value boolean(bool value) { return constant(ir::Scalar::boolean, value ? 1 : 0); }
  static Value uniform(ir::Scalar scalar, Operand base) { return {scalar, {std::move(base)}}; }
  /// The inverse of `vector`.
  Value varying(ir::Scalar scalar, const Operand& lanes);
  /// The number of each lane, as a u32.
  Value lane() const;

  /// All the lanes, with booleans as i1.
  Operand vector(const Value& value);
  /// The type in which lanes are kept. Without mask registers a boolean fills 32 bits, since LLVM
  /// would pack and unpack a vector of i1 at each branch.
  Form held_form(ir::Scalar scalar) const;
  /// All the lanes, in that type.
  Operand held(const Value& value);

  /// A component-wise operation.
  Value apply(ir::Op op, const std::vector<Value>& in);
  Value convert(const Value& value, ir::Scalar to);
  Value bitcast(const Value& value, ir::Scalar to);
  Value both(const Value& a, const Value& b) { return apply(ir::Op::bit_and, {a, b}); }
  Value choose(const Value& condition, const Value& yes, const Value& no) {
    return apply(ir::Op::select, {no, yes, condition});
  }

  /// A bit for each lane of a boolean, in an i64.
  Operand ballot(const Value& condition);
  /// Whether a boolean is true in some lane.
  Operand any(const Value& condition);
  /// A scalar condition under which a boolean is true in all lanes; none if it always is.
  Operand surely(const Value& condition);
  /// The value in the first lane where `mask` is true, of which there must be one.
  Operand first(const Value& value, const Value& mask);

 private:
  Operand compute_lanes(ir::Op op, const std::vector<Value>& in);
};

/// The pattern of a component-wise operation's result, where the operands are not all uniform.
Pattern pattern_of(Gang& gang, ir::Op op, const std::vector<Value>& in);

/// The pattern of a conversion's result.
Pattern converted_pattern(Gang& gang, const Value& value, ir::Scalar to);

/// Sets the root and addend of `pattern`, which an integer operation gave.
void find_root(Code& code, ir::Op op, const std::vector<Value>& in, Pattern& pattern);

/// The low bits that are known to be 0 in the base of an integer operation's result.
int zeros_of(ir::Op op, const std::vector<Value>& in);

}  // namespace weft::simd
