#include "compiler/ir/expand.hpp"

#include <numbers>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/term.hpp"

namespace weft::ir {
namespace {

Term clamp(Term value, double low, double high) {
  return value.max(value.real(low)).min(value.real(high));
}

Term combine_components(Op op, Term vector) {
  if (!vector.type().is_vector()) return vector;
  Term result = vector.part(0);
  for (std::uint32_t i = 1; i < vector.type().width(); ++i) {
    result = result.apply(op, vector.part(i));
  }
  return result;
}

Term dot(Term a, Term b) { return combine_components(Op::add, a * b); }

Term length(Term a) { return a.type().is_vector() ? dot(a, a).apply(Op::sqrt) : a.apply(Op::abs); }

// The sum of the columns, each times a component of `weights`.
Term matrix_times_vector(Term matrix, Term weights) {
  Term sum = matrix.part(0) * weights.part(0);
  for (std::uint64_t i = 1; i < matrix.type().count; ++i) {
    sum = sum + matrix.part(i) * weights.part(i);
  }
  return sum;
}

// The determinant of the columns from `column` on, in the rows whose bits are set in `rows`.
Term minor_of(Term matrix, std::uint64_t column, unsigned rows) {
  const std::uint64_t size = matrix.type().count;
  std::optional<Term> sum;
  bool negative = false;
  for (unsigned row = 0; row < size; ++row) {
    if ((rows >> row & 1) == 0) continue;
    Term product = matrix.part(column).part(row);
    if (column + 1 < size) product = product * minor_of(matrix, column + 1, rows & ~(1U << row));
    sum = !sum ? product : negative ? *sum - product : *sum + product;
    negative = !negative;
  }
  return *sum;
}

class Expansion {
 public:
  Expansion(Builder& builder, const Type* result, std::span<Node* const> operands)
      : builder_(builder), result_(result), operands_(operands), a_(operand(0)) {}

  Node* of(Op op) {
    if (op <= Op::modf) return numeric(op);
    if (op <= Op::any) return bitwise(op);
    if (op <= Op::face_forward) return geometric(op);
    return op <= Op::determinant ? matrix(op) : packed(op);
  }

 private:
  Term operand(std::size_t i) const { return {builder_, operands_[i]}; }
  Term u32(std::uint32_t value) const { return a_.with(builder_.u32(value)); }

  // A composite of `type` whose part i is `make(i)`.
  template <class Make>
  Node* assemble(const Type* type, Make make) {
    std::vector<Node*> parts(type->count);
    for (std::uint32_t i = 0; i < parts.size(); ++i) parts[i] = make(i);
    return builder_.construct(type, std::move(parts));
  }

  Node* numeric(Op op) {
    const auto number = [&](double value) { return a_.real(value); };
    switch (op) {
      case Op::clamp: return a_.max(operand(1)).min(operand(2));
      case Op::saturate: return clamp(a_, 0, 1);
      case Op::sign:
        return (number(0) < a_).choose(number(1), (a_ < number(0)).choose(number(-1), number(0)));
      case Op::step: return a_.apply(Op::less_equal, operand(1)).choose(number(1), number(0));
      case Op::smoothstep: {
        const Term t = clamp((operand(2) - a_) / (operand(1) - a_), 0, 1);
        return t * t * (number(3) - number(2) * t);
      }
      case Op::mix: return a_ * (operand(2).real(1) - operand(2)) + operand(1) * operand(2);
      case Op::fract: return a_ - a_.apply(Op::floor);
      case Op::degrees: return a_ * number(180 / std::numbers::pi);
      case Op::radians: return a_ * number(std::numbers::pi / 180);
      case Op::quantize_to_f16: return a_.as(Scalar::f16).as(Scalar::f32);
      case Op::frexp:
        return builder_.construct(result_,
                                  {a_.apply(Op::frexp_fraction),
                                   a_.apply(Op::frexp_exponent).as(result_->part(1)->scalar)});
      default: {
        const Term whole = a_.apply(Op::trunc);
        return builder_.construct(result_, {a_ - whole, whole});
      }
    }
  }

  Term trailing_zeros() const { return a_.apply(Op::reverse_bits).apply(Op::count_leading_zeros); }

  // The offset and count of a bit field, from the last two operands, cut to the type's width.
  std::pair<Term, Term> field() const {
    const Term width = u32(bit_width(a_.type().scalar));
    const Term offset = operand(operands_.size() - 2).min(width);
    return {offset, operand(operands_.size() - 1).min(width - offset)};
  }

  Node* bitwise(Op op) {
    const std::uint32_t width = bit_width(a_.type().scalar);
    const Term zero = a_.integer(0);
    const Term ones = a_.integer(-1);
    switch (op) {
      case Op::count_trailing_zeros: return trailing_zeros();
      case Op::first_trailing_bit: return a_.equals(zero).choose(ones, trailing_zeros());
      case Op::first_leading_bit: {
        const Term magnitude = is_signed(a_.type().scalar) ? (a_ < zero).choose(~a_, a_) : a_;
        return a_.integer(width - 1) - magnitude.apply(Op::count_leading_zeros);
      }
      case Op::extract_bits: {
        const auto [offset, count] = field();
        const Term spare = u32(width) - count;
        return count.equals(u32(0)).choose(zero, a_ << (spare - offset) >> spare);
      }
      case Op::insert_bits: {
        const auto [offset, count] = field();
        const Term mask = count.equals(u32(width)).choose(ones, ~(ones << count) << offset);
        return (a_ & ~mask) | (operand(1) << offset & mask);
      }
      default: return combine_components(op == Op::all ? Op::bit_and : Op::bit_or, a_);
    }
  }

  Node* geometric(Op op) {
    if (op == Op::length) return length(a_);
    if (op == Op::normalize) return a_ * dot(a_, a_).apply(Op::inverse_sqrt);
    const Term b = operand(1);
    switch (op) {
      case Op::dot: return dot(a_, b);
      case Op::distance: return length(a_ - b);
      case Op::cross:
        return assemble(result_, [&](std::uint32_t i) {
          const std::uint32_t j = (i + 1) % 3;
          const std::uint32_t k = (i + 2) % 3;
          return a_.part(j) * b.part(k) - a_.part(k) * b.part(j);
        });
      case Op::reflect: {
        const Term along = dot(b, a_);
        return a_ - along.real(2) * along * b;
      }
      case Op::refract: {
        const Term eta = operand(2);
        const Term along = dot(b, a_);
        const Term k = eta.real(1) - eta * eta * (eta.real(1) - along * along);
        const Term bent = eta * a_ - (eta * along + k.max(k.real(0)).apply(Op::sqrt)) * b;
        return (k < k.real(0)).choose(a_.real(0), bent);
      }
      default: {
        const Term along = dot(b, operand(2));
        return (along < along.real(0)).choose(a_, -a_);
      }
    }
  }

  Node* matrix(Op op) {
    if (op == Op::determinant) return minor_of(a_, 0, 0xf);
    if (op == Op::transpose) {
      return assemble(result_, [&](std::uint32_t i) {
        return assemble(result_->element, [&](std::uint32_t j) { return a_.part(j).part(i); });
      });
    }
    const Term b = operand(1);
    if (b.type().is_vector()) return matrix_times_vector(a_, b);
    return assemble(result_, [&](std::uint32_t i) {
      if (op == Op::matrix_add) return a_.part(i) + b.part(i);
      if (op == Op::matrix_subtract) return a_.part(i) - b.part(i);
      if (a_.type().is_scalar()) return a_ * b.part(i);
      if (b.type().is_scalar()) return a_.part(i) * b;
      return a_.type().is_vector() ? dot(a_, b.part(i)) : matrix_times_vector(a_, b.part(i));
    });
  }

  Node* pack(Term values, Scalar field) { return builder_.bitcast(values.as(field), result_); }

  Node* pack_normalized(Scalar field, double scale) {
    const Term scaled = clamp(a_, is_signed(field) ? -1 : 0, 1) * a_.real(scale);
    return pack((scaled + a_.real(0.5)).apply(Op::floor), field);
  }

  Term unpack(Term word, Scalar field) {
    const Type* fields = builder_.types().vector(field, 32 / bit_width(field));
    return word.with(builder_.bitcast(word, fields)).as(result_->scalar);
  }

  Node* unpack_normalized(Scalar field, double scale) {
    const Term values = unpack(a_, field);
    return (values / values.real(scale)).max(values.real(-1));
  }

  Node* packed(Op op) {
    switch (op) {
      case Op::dot4_i8_packed: return dot(unpack(a_, Scalar::i8), unpack(operand(1), Scalar::i8));
      case Op::dot4_u8_packed: return dot(unpack(a_, Scalar::u8), unpack(operand(1), Scalar::u8));
      case Op::pack4x8snorm: return pack_normalized(Scalar::i8, 127);
      case Op::pack4x8unorm: return pack_normalized(Scalar::u8, 255);
      case Op::pack4x_i8: return pack(a_, Scalar::i8);
      case Op::pack4x_u8: return pack(a_, Scalar::u8);
      case Op::pack4x_i8_clamp: return pack(clamp(a_, -128, 127), Scalar::i8);
      case Op::pack4x_u8_clamp: return pack(clamp(a_, 0, 255), Scalar::u8);
      case Op::pack2x16snorm: return pack_normalized(Scalar::i16, 32767);
      case Op::pack2x16unorm: return pack_normalized(Scalar::u16, 65535);
      case Op::pack2x16float: return pack(a_, Scalar::f16);
      case Op::unpack4x8snorm: return unpack_normalized(Scalar::i8, 127);
      case Op::unpack4x8unorm: return unpack_normalized(Scalar::u8, 255);
      case Op::unpack4x_i8: return unpack(a_, Scalar::i8);
      case Op::unpack4x_u8: return unpack(a_, Scalar::u8);
      case Op::unpack2x16snorm: return unpack_normalized(Scalar::i16, 32767);
      case Op::unpack2x16unorm: return unpack_normalized(Scalar::u16, 65535);
      case Op::unpack2x16float: return unpack(a_, Scalar::f16);
      default: fail(ErrorCode::internal, "{} has no expansion", name_of(op));
    }
  }

  Builder& builder_;
  const Type* result_;
  std::span<Node* const> operands_;
  Term a_;  // the first operand
};

}  // namespace

Node* expand(Builder& builder, Op op, const Type* result, std::span<Node* const> operands) {
  return Expansion(builder, result, operands).of(op);
}

}  // namespace weft::ir
