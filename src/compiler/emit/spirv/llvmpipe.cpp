#include "compiler/emit/spirv/llvmpipe.hpp"

#include <limits>
#include <utility>

#include "compiler/ir/term.hpp"
#include "compiler/passes/index_bound.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::spirv {
namespace {

using namespace ir;

constexpr std::uint32_t most_lanes = 16;

bool is_plus_zero(const Node* node) { return node->is_constant() && node->literals.empty(); }

class Repairs {
 public:
  explicit Repairs(Builder& builder) : builder_(builder) {}

  Node* operator()(Node& node) const {
    if (!node.type->is_scalar()) return &node;
    const Scalar scalar = node.type->scalar;
    if (node.op == Op::builtin_value) return count_subgroups(node);
    if (node.op == Op::subgroup_shuffle_up || node.op == Op::subgroup_shuffle_down) wrap_lane(node);
    if (node.op >= Op::subgroup_broadcast && node.op <= Op::quad_swap_diagonal) {
      return bit_width(scalar) == 64 ? move_in_halves(node) : &node;
    }
    if (!is_float(scalar)) return node.op == Op::convert ? extend_by_hand(node) : &node;
    if (node.op >= Op::add && node.op <= Op::divide) return avoid_plus_zero(node);
    const bool rounds = node.op == Op::round || node.op == Op::trunc;
    return rounds && scalar == Scalar::f64 ? round_size(node) : &node;
  }

  Node* fma(const Node& node) const {
    return node.type->scalar == Scalar::f64 ? fma_in_pieces(node) : wider_fma(node);
  }

 private:
  Term operand(const Node& node, std::size_t i) const { return {builder_, node.operands[i]}; }
  Term bitcast(Term value, Scalar to) const {
    return value.with(builder_.bitcast(value, builder_.types().scalar(to)));
  }

  // Its own count leaves out a last subgroup that is not full.
  Node* count_subgroups(Node& node) const {
    if (static_cast<BuiltinValue>(node.literals[0]) != BuiltinValue::num_subgroups) return &node;
    const Term width(builder_, builder_.builtin_value(BuiltinValue::subgroup_size, node.type));
    return (width + width.integer(builder_.module.invocations() - 1)) / width;
  }

  // A shuffle from a lane that does not exist can crash it, though the result is never used.
  void wrap_lane(Node& node) const {
    const Term distance = operand(node, 1);
    const auto given = [&](BuiltinValue which) {
      return distance.with(builder_.builtin_value(which, &distance.type()));
    };
    const Term lane = given(BuiltinValue::subgroup_invocation_id);
    const Term last = given(BuiltinValue::subgroup_size) - distance.integer(1);
    const bool is_up = node.op == Op::subgroup_shuffle_up;
    node.operands[1] = (is_up ? lane - distance : lane + distance) & last;
    node.op = Op::subgroup_shuffle;
  }

  // A shuffle of 64 bits crashes it.
  Node* move_in_halves(const Node& node) const {
    const Term whole = bitcast(operand(node, 0), Scalar::u64);
    const Term half = whole.with(builder_.u32(32));
    const auto move = [&](Term part) {
      std::vector<Node*> operands = node.operands;
      operands[0] = part.as(Scalar::u32);
      return whole.with(builder_.op(node.op, std::move(operands))).as(Scalar::u64);
    };
    const Term low = move(whole);
    return bitcast(low | move(whole >> half) << half, node.type->scalar);
  }

  // It takes any i32 that was widened to be greater than a 64-bit constant within an i32's range.
  Node* extend_by_hand(Node& node) const {
    const Scalar wide = node.type->scalar;
    if (node.operands[0]->type->scalar != Scalar::i32 || bit_width(wide) != 64) return &node;
    const Term bits = bitcast(operand(node, 0), Scalar::u32).as(wide);
    const Term sign = bits.integer(std::int64_t{1} << 31);
    return bits.apply(Op::bit_xor, sign) - sign;
  }

  // It simplifies arithmetic with a constant +0 as if there were no -0, infinity or NaN.
  Node* avoid_plus_zero(Node& node) const {
    const Term a = operand(node, 0);
    const Term b = operand(node, 1);
    if (!is_plus_zero(a) && !is_plus_zero(b)) return &node;
    if (node.op == Op::multiply || node.op == Op::divide) return (-a).apply(node.op, -b);
    if (node.op == Op::subtract && is_plus_zero(b)) return a;
    const Term other = is_plus_zero(b) ? a : node.op == Op::add ? b : -b;
    return other.equals(a.real(0)).choose(a.real(0), other);
  }

  // Its own versions for f64 lose the sign of zero, and miss some ties.
  Node* round_size(const Node& node) const {
    const Term x = operand(node, 0);
    const Term size = x.apply(Op::abs);
    const Term whole = x.real(0x1p52);
    const Term rounded = node.op == Op::trunc ? size.apply(Op::floor)
                                              : (size < whole).choose(size + whole - whole, size);
    const Term bits = bitcast(x, Scalar::u64);
    const Term sign = bits & bits.integer(std::numeric_limits<std::int64_t>::min());
    return bitcast(bitcast(rounded, Scalar::u64) | sign, Scalar::f64);
  }

  // The product is exact in the next wider type.
  Node* wider_fma(const Node& node) const {
    const Scalar wide = node.type->scalar == Scalar::f16 ? Scalar::f32 : Scalar::f64;
    const Term product = operand(node, 0).as(wide) * operand(node, 1).as(wide);
    return (product + operand(node, 2).as(wide)).as(node.type->scalar);
  }

  // Adds back what the product and the sum lost, by Dekker's and Knuth's methods.
  Node* fma_in_pieces(const Node& node) const {
    const auto split = [&](Term x) {
      const Term bits = bitcast(x, Scalar::u64);
      const Term high =
          bitcast((bits + bits.integer(1 << 26)) & bits.integer(-(1 << 27)), Scalar::f64);
      return std::pair(high, x - high);
    };
    const auto [a_high, a_low] = split(operand(node, 0));
    const auto [b_high, b_low] = split(operand(node, 1));
    const Term c = operand(node, 2);
    const Term product = operand(node, 0) * operand(node, 1);
    const Term product_error =
        a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    const Term sum = product + c;
    const Term added = sum - product;
    const Term error = (product - (sum - added)) + (c - added) + product_error;
    const Term size = error.apply(Op::abs);
    const Term matters =
        (c.real(0) < size) & (size < c.real(std::numeric_limits<double>::infinity()));
    return matters.choose(sum + error, sum);
  }

  Builder& builder_;
};

bool uses_subgroups(const Module& module) {
  bool uses = false;
  walk(module, [&](const Node& node) {
    uses |= family_of(node.op) == Family::subgroup;
    if (node.op != Op::builtin_value) return;
    const auto value = static_cast<BuiltinValue>(node.literals[0]);
    uses |= value >= BuiltinValue::subgroup_invocation_id && value <= BuiltinValue::num_subgroups;
  });
  return uses;
}

// It makes subgroups of each row by itself, and numbers them wrongly.
void flatten_workgroup(Module& module) {
  const Type* word = module.types.scalar(Scalar::u32);
  passes::rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (node.op != Op::builtin_value) return &node;
    const auto value = static_cast<BuiltinValue>(node.literals[0]);
    const bool is_global = value == BuiltinValue::global_invocation_id;
    if (!is_global && value != BuiltinValue::local_invocation_id) return &node;
    Term rest(builder, builder.builtin_value(BuiltinValue::local_invocation_index, word));
    const Term group(builder, builder.builtin_value(BuiltinValue::workgroup_id, node.type));
    std::vector<Node*> parts;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Term size = rest.integer(module.workgroup_size[axis]);
      const Term local = rest.apply(Op::remainder, size);
      parts.push_back(is_global ? group.part(axis) * size + local : local);
      rest = rest / size;
    }
    return builder.construct(node.type, std::move(parts));
  });
  module.workgroup_size = {module.invocations(), 1, 1};
}

// Mesa 26 loads from an address that all lanes share even in a branch that none of them takes. So
// each index into a buffer is clamped too. A select would be dropped inside a branch on its test.
void tame_indices(Module& module, bool long_arrays) {
  passes::rewrite(module, [&](Builder& builder, Node& node) {
    if (node.op != Op::element && node.op != Op::load_run) return &node;
    const Node* base = node.operands[0];
    const Type& whole = *base->type->element;
    const Space space = base->type->space;
    if ((space != Space::storage && space != Space::uniform) ||
        whole.is(Type::Kind::binding_array)) {
      return &node;
    }
    auto [index, count] = passes::bound_of(builder, node, long_arrays);
    if (node.op == Op::load_run)
      count = count / count.integer(static_cast<std::int64_t>(node.type->count));
    const Term one = index.integer(1);
    node.operands[1] = index.min(count.apply(Op::max, one) - one);
    return &node;
  });
}

// The lanes beyond the end of a row take part in loops. One that never leaves a loop uses up the
// iterations that all of them are allowed, and later loops are then cut short.
void stop_spare_lanes(Module& module) {
  Block prologue;
  Builder builder(module, &prologue);
  const Type* triple = module.types.vector(Scalar::u32, 3);
  const Term x =
      Term(builder, builder.builtin_value(BuiltinValue::local_invocation_id, triple)).part(0);
  Node* test = builder.statement(Op::if_, {x < x.integer(module.workgroup_size[0])});
  test->blocks[0] = std::exchange(module.entry().body, prologue);
}

}  // namespace

void emulate_fma(Module& module) {
  passes::rewrite(module, [](Builder& builder, Node& node) {
    return node.op == Op::fma ? Repairs(builder).fma(node) : &node;
  });
}

void work_around_llvmpipe(Module& module, bool long_arrays) {
  tame_indices(module, long_arrays);
  passes::rewrite(module, [](Builder& builder, Node& node) { return Repairs(builder)(node); });
  if (module.stage != ShaderStage::compute) return;
  if (module.invocations() != module.workgroup_size[0] && uses_subgroups(module)) {
    flatten_workgroup(module);
  }
  if (module.workgroup_size[0] % most_lanes != 0) stop_spare_lanes(module);
}

}  // namespace weft::spirv
