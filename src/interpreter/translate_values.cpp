#include <algorithm>

#include "base/format.hpp"
#include "compiler/ir/subgroups.hpp"
#include "interpreter/translator.hpp"

namespace weft::interpreter {
namespace {

using ir::Op;
using ir::Scalar;

// A composite in more pieces than this is copied into one, which keeps translation linear.
constexpr std::size_t max_pieces = 16;

}  // namespace

void Translator::instruction(const ir::Node& node) {
  Value& result = values_[node.id];
  switch (ir::family_of(node.op)) {
    case ir::Family::memory: memory(node); break;
    case ir::Family::composite: result = composite(node); break;
    case ir::Family::componentwise: result = componentwise(node); break;
    case ir::Family::atomic: result = atomic(node); break;
    case ir::Family::subgroup: result = subgroup(node); break;
    default:
      if (node.op != Op::workgroup_barrier && node.op != Op::storage_barrier) {
        fail(ErrorCode::internal, "the interpreter cannot run {}", ir::name_of(node.op));
      }
      assembler_.emit({.action = Action::barrier, .op = node.op, .detail = add_access(node, {})});
  }
}

ir::LaneFunction Translator::function_for(Op op, Scalar type) {
  const ir::LaneFunction function = ir::lane_function(op, type);
  if (function == nullptr) {
    fail(ErrorCode::internal, "there is no {} of {}", ir::name_of(op), ir::name_of(type));
  }
  return function;
}

const Translator::Value& Translator::value(const ir::Node* node) {
  Value& known = values_[node->id];
  if (known.empty() && node->is_constant()) {
    known = {node->literals.empty() ? assembler_.zeros(node->type->leaves)
                                    : assembler_.constants(node->literals)};
  }
  return known;
}

Translator::Value Translator::slice(const Value& whole, std::uint64_t first, std::uint64_t count) {
  Value part;
  for (const Range& range : whole) {
    const auto skipped = static_cast<std::uint32_t>(std::min<std::uint64_t>(first, range.count));
    const auto taken =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(count, range.count - skipped));
    if (taken != 0) part.push_back({range.first + skipped, taken});
    first -= skipped;
    count -= taken;
  }
  return part;
}

// A scalar stands for each component of a vector.
Register Translator::component(const ir::Node* node, std::uint32_t number) {
  return slice(value(node), node->type->leaves == 1 ? 0 : number, 1).at(0).first;
}

void Translator::transfer(Action action, Register target, const Value& source) {
  for (const Range& range : source) {
    assembler_.emit({.action = action, .result = target, .a = range.first, .count = range.count});
    target += range.count;
  }
}

// The first of consecutive registers that hold `value`.
Register Translator::together(const Value& value) {
  if (value.size() == 1) return value[0].first;
  std::uint64_t count = 0;
  for (const Range& range : value) count += range.count;
  const Register first = assembler_.allocate(count).first;
  transfer(Action::copy, first, value);
  return first;
}

Register Translator::compute(Op op, Scalar type, Register a, Register b) {
  const Register result = assembler_.allocate(1).first;
  assembler_.emit(
      {.result = result, .a = a, .b = b, .count = 2, .function = function_for(op, type)});
  return result;
}

Translator::Value Translator::componentwise(const ir::Node& node) {
  const Scalar type = node.operands[0]->type->scalar;
  Step step{.count = static_cast<std::uint32_t>(node.operands.size()),
            .function = node.op == Op::convert ? ir::conversion_function(type, node.type->scalar)
                                               : function_for(node.op, type)};
  const Range result = assembler_.allocate(node.type->leaves);
  for (std::uint32_t i = 0; i < result.count; ++i) {
    step.result = result.first + i;
    step.a = component(node.operands[0], i);
    if (step.count > 1) step.b = component(node.operands[1], i);
    if (step.count > 2) step.c = component(node.operands[2], i);
    assembler_.emit(step);
  }
  return {result};
}

Translator::Value Translator::composite(const ir::Node& node) {
  switch (node.op) {
    case Op::construct: {
      Value whole;
      for (const ir::Node* operand : node.operands) {
        const Value& part = value(operand);
        whole.insert(whole.end(), part.begin(), part.end());
      }
      if (whole.size() <= max_pieces) return whole;
      return {{together(whole), static_cast<std::uint32_t>(node.type->leaves)}};
    }
    case Op::extract: {
      const ir::Node* whole = node.operands[0];
      return slice(value(whole), whole->type->first_leaf_of(node.literals[0]), node.type->leaves);
    }
    case Op::index: return index(node);
    case Op::convert: return componentwise(node);
    case Op::bitcast: return bitcast(node);
    default: return builtin_value(node);
  }
}

Translator::Value Translator::bitcast(const ir::Node& node) {
  const ir::Node* source = node.operands[0];
  const std::uint32_t from = ir::bit_width(source->type->scalar);
  const std::uint32_t to = ir::bit_width(node.type->scalar);
  if (from == to) return value(source);

  const auto apply = [&](Op op, Register bits, Bits operand) {
    return compute(op, Scalar::u64, bits, assembler_.constant(operand));
  };
  Value result;
  for (std::uint32_t i = 0; i < node.type->width(); ++i) {
    const std::uint32_t lowest = i * to / from;
    Register bits = component(source, lowest);
    if (to < from) {
      bits = apply(Op::bit_and, apply(Op::shift_right, bits, i * to % from), (Bits{1} << to) - 1);
    }
    for (std::uint32_t piece = 1; piece < to / from; ++piece) {
      const Register high = apply(Op::shift_left, component(source, lowest + piece), piece * from);
      bits = compute(Op::bit_or, Scalar::u64, bits, high);
    }
    result.push_back({bits, 1});
  }
  return result;
}

Register Translator::input(std::uint32_t number) {
  const Register result = assembler_.allocate(1).first;
  assembler_.emit({.action = Action::input, .result = result, .detail = number});
  return result;
}

// A register with `lane / divisor % modulus`.
Register Translator::lane_number(std::uint32_t divisor, std::uint32_t modulus) {
  if (modulus == 1 || divisor >= code_.lanes) return assembler_.constant(0);
  std::vector<Bits> table(code_.lanes);
  for (std::uint32_t lane = 0; lane < code_.lanes; ++lane) table[lane] = lane / divisor % modulus;
  auto& tables = code_.lane_tables;
  const auto number =
      static_cast<std::uint32_t>(std::find(tables.begin(), tables.end(), table) - tables.begin());
  if (number == tables.size()) tables.push_back(table);
  const Register result = assembler_.allocate(1).first;
  assembler_.emit({.action = Action::lane_table, .result = result, .detail = number});
  return result;
}

Translator::Value Translator::builtin_value(const ir::Node& node) {
  const auto& size = code_.module->workgroup_size;
  const std::uint32_t lanes_between[] = {1, size[0], size[0] * size[1]};
  const std::uint32_t width = code_.subgroup_size;
  const auto along = [&](std::uint32_t axis) {
    using enum ir::BuiltinValue;
    switch (static_cast<ir::BuiltinValue>(node.literals[0])) {
      case local_invocation_id: return lane_number(lanes_between[axis], size[axis]);
      case local_invocation_index: return lane_number(1, code_.lanes);
      case workgroup_id: return input(workgroup_id_inputs + axis);
      case num_workgroups: return input(workgroup_count_inputs + axis);
      case subgroup_invocation_id: return lane_number(1, width);
      case subgroup_id: return lane_number(width, code_.lanes);
      case subgroup_size: return assembler_.constant(width);
      case num_subgroups: return assembler_.constant((code_.lanes + width - 1) / width);
      case global_invocation_id: break;
    }
    const Register group = input(workgroup_id_inputs + axis);
    if (size[axis] == 1) return group;
    const Scalar type = node.type->scalar;
    const Register first = compute(Op::multiply, type, group, assembler_.constant(size[axis]));
    return compute(Op::add, type, first, lane_number(lanes_between[axis], size[axis]));
  };
  Value result;
  for (std::uint32_t axis = 0; axis < node.type->width(); ++axis) {
    result.push_back({along(axis), 1});
  }
  return result;
}

Translator::Value Translator::subgroup(const ir::Node& node) {
  const Scalar type = node.type->scalar;
  Step step{.action = Action::subgroup, .op = node.op};
  if (node.op <= Op::subgroup_any) {
    const Op combiner = ir::combining_step(node.op);
    step.function = function_for(combiner, type);
    step.c = assembler_.constant(ir::encode_integer(type, combiner == Op::multiply ? 1 : 0));
  }
  if (node.operands.size() > 1) step.b = component(node.operands[1]);
  const Range result = assembler_.allocate(node.type->leaves);
  for (std::uint32_t i = 0; i < result.count; ++i) {
    step.result = result.first + i;
    step.a = node.operands.empty() ? assembler_.constant(1) : component(node.operands[0], i);
    step.detail = i;
    assembler_.emit(step);
  }
  return {result};
}

}  // namespace weft::interpreter
