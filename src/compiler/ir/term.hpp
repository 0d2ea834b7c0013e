#pragma once

#include "compiler/ir/builder.hpp"

namespace weft::ir {

/// A value with the builder that extends it, so that a formula reads as one. As in WGSL, a scalar
/// mixes with a vector.
class Term {
 public:
  Term(Builder& builder, Node* node) : builder_(&builder), node_(node) {}

  operator Node*() const { return node_; }
  const Type& type() const { return *node_->type; }

  /// Another value for the same builder.
  Term with(Node* node) const { return {*builder_, node}; }
  /// A constant of this term's type.
  Term integer(std::int64_t value) const { return with(builder_->integer(node_->type, value)); }
  /// A constant of this term's type.
  Term real(double value) const { return with(builder_->real(node_->type, value)); }
  Term as(Scalar scalar) const { return with(builder_->convert(node_, scalar)); }
  Term part(std::uint64_t number) const { return with(builder_->extract(node_, number)); }
  Term splat(std::uint32_t width) const { return with(builder_->splat(node_, width)); }

  Term apply(Op op) const { return with(builder_->op(op, {node_})); }
  Term apply(Op op, Term other) const {
    const std::uint32_t width = type().is_vector() ? type().width() : other.type().width();
    return with(builder_->op(op, {splat(width), other.splat(width)}));
  }
  /// `if_true` where this condition holds, and `if_false` elsewhere.
  Term choose(Term if_true, Term if_false) const {
    return with(builder_->op(Op::select, {if_false, if_true, node_}));
  }

  Term operator-() const { return apply(Op::negate); }
  Term operator~() const { return apply(Op::bit_not); }
  Term operator+(Term other) const { return apply(Op::add, other); }
  Term operator-(Term other) const { return apply(Op::subtract, other); }
  Term operator*(Term other) const { return apply(Op::multiply, other); }
  Term operator/(Term other) const { return apply(Op::divide, other); }
  Term operator&(Term other) const { return apply(Op::bit_and, other); }
  Term operator|(Term other) const { return apply(Op::bit_or, other); }
  Term operator<<(Term other) const { return apply(Op::shift_left, other); }
  Term operator>>(Term other) const { return apply(Op::shift_right, other); }
  Term operator<(Term other) const { return apply(Op::less, other); }
  Term equals(Term other) const { return apply(Op::equal, other); }
  Term min(Term other) const { return apply(Op::min, other); }
  Term max(Term other) const { return apply(Op::max, other); }

 private:
  Builder* builder_;
  Node* node_;
};

/// One of the built-in values that are a single u32.
inline Term scalar_builtin(Builder& builder, BuiltinValue which) {
  return {builder, builder.builtin_value(which, builder.types().scalar(Scalar::u32))};
}

/// The elements of `array`, a pointer to an array of either kind, as a u64.
inline Term element_count(Builder& builder, Node* array) {
  const Type& type = *array->type->element;
  const Type* u64 = builder.types().scalar(Scalar::u64);
  return {builder, type.is_runtime_array() ? builder.append(Op::array_length, u64, {array})
                                           : builder.constant(u64, {type.count})};
}

}  // namespace weft::ir
