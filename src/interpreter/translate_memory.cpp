#include <limits>
#include <utility>

#include "compiler/ir/atomics.hpp"
#include "interpreter/translator.hpp"

namespace weft::interpreter {

using ir::Op;

void Translator::globals() {
  std::uint64_t workgroup_bytes = 0;
  for (const ir::Global& global : code_.module->globals) {
    if (global.space() == ir::Space::private_) {
      declare(*global.pointer, global.initializer);
      continue;
    }
    if (!global.is_binding()) workgroup_bytes += global.type()->size;
    if (workgroup_bytes > max_bytes) assembler_.refuse("bytes of workgroup memory", max_bytes);
    pointers_[global.pointer->id].access = {
        .root = global.pointer,
        .type = global.type(),
        .memory = static_cast<std::uint32_t>(code_.memories.size())};
    code_.memories.push_back({.global = &global});
  }
}

void Translator::declare(const ir::Node& variable, const ir::Node* initial) {
  const ir::Type* type = variable.type->element;
  const Register first = assembler_.allocate(type->leaves).first;
  transfer(Action::copy, first,
           initial != nullptr ? value(initial) : Value{assembler_.zeros(type->leaves)});
  pointers_[variable.id] = {.access = {.root = &variable, .type = type}, .registers = first};
}

Translator::Pointer Translator::part(Pointer whole, std::uint64_t number) {
  const ir::Type& type = *whole.access.type;
  whole.access.offset +=
      whole.registers == no_register ? type.offset_of(number) : type.first_leaf_of(number);
  whole.access.type = type.part(number);
  return whole;
}

Translator::Pointer Translator::indexed(Pointer whole, const ir::Node* position) {
  const ir::Type& type = *whole.access.type;
  whole.access.indices.push_back(
      {.position = component(position),
       .type = position->type->scalar,
       .length = type.count,
       .stride = whole.registers == no_register ? type.stride : type.element->leaves});
  whole.access.type = type.element;
  return whole;
}

Translator::Pointer Translator::element(Pointer whole, const ir::Node* position) {
  if (position->is_constant()) {
    const auto number =
        static_cast<std::uint64_t>(ir::decode_integer(position->type->scalar, position->bits()));
    if (number < whole.access.type->count) return part(std::move(whole), number);
  }
  return indexed(std::move(whole), position);
}

Translator::Pointer Translator::run_element(const ir::Node& node, std::uint32_t run,
                                            std::uint32_t number) {
  Pointer result = indexed(pointers_[node.operands[0]->id], node.operands[1]);
  Index& index = result.access.indices.back();
  result.access.offset += number * index.stride;
  index.stride *= run;
  index.run = run;
  index.within_run = number;
  return result;
}

std::uint32_t Translator::add_access(const ir::Node& node, Access access) {
  access.location = node.location;
  access.ordering = ir::ordering_of(node);
  code_.releases |= ir::releases(access.ordering);
  if (node.guard != nullptr) access.guard = component(node.guard);
  code_.accesses.push_back(std::move(access));
  return static_cast<std::uint32_t>(code_.accesses.size() - 1);
}

void Translator::load(const ir::Node& node, const Pointer& source, Register target) {
  const Access& access = source.access;
  const auto count = static_cast<std::uint32_t>(access.type->leaves);
  const bool in_registers = source.registers != no_register;
  if (in_registers && access.indices.empty() && node.guard == nullptr) {
    const auto first = static_cast<Register>(source.registers + access.offset);
    return transfer(Action::copy, target, {{first, count}});
  }
  assembler_.emit({.action = in_registers ? Action::gather : Action::load,
                   .result = target,
                   .a = source.registers,
                   .count = count,
                   .detail = add_access(node, access)});
}

void Translator::store(const ir::Node& node, const Pointer& target, const Value& source) {
  const Access& access = target.access;
  const bool in_registers = target.registers != no_register;
  if (in_registers && access.indices.empty() && node.guard == nullptr) {
    const auto first = static_cast<Register>(target.registers + access.offset);
    return transfer(Action::assign, first, source);
  }
  if (!in_registers) code_.memories[access.memory].written = true;
  assembler_.emit({.action = in_registers ? Action::scatter : Action::store,
                   .result = target.registers,
                   .a = together(source),
                   .count = static_cast<std::uint32_t>(access.type->leaves),
                   .detail = add_access(node, access)});
}

void Translator::memory(const ir::Node& node) {
  if (node.op == Op::variable) {
    return declare(node, node.operands.empty() ? nullptr : node.operands[0]);
  }
  const Pointer& pointer = pointers_[node.operands[0]->id];
  switch (node.op) {
    case Op::member: pointers_[node.id] = part(pointer, node.literals[0]); break;
    case Op::element: pointers_[node.id] = element(pointer, node.operands[1]); break;
    case Op::load: {
      const Range result = assembler_.allocate(node.type->leaves);
      load(node, pointer, result.first);
      values_[node.id] = {result};
      break;
    }
    case Op::store: store(node, pointer, value(node.operands[1])); break;
    case Op::load_run: {
      const Range result = assembler_.allocate(node.type->leaves);
      for (std::uint32_t i = 0; i < result.count; ++i) {
        load(node, run_element(node, result.count, i), result.first + i);
      }
      values_[node.id] = {result};
      break;
    }
    case Op::store_run: {
      const Value& source = value(node.operands[2]);
      const auto count = static_cast<std::uint32_t>(node.operands[2]->type->leaves);
      for (std::uint32_t i = 0; i < count; ++i) {
        store(node, run_element(node, count, i), slice(source, i, 1));
      }
      break;
    }
    default: {
      Register length = input(length_inputs + pointer.access.memory);
      if (node.type->scalar == ir::Scalar::u32) {
        length = compute(Op::min, ir::Scalar::u64, length,
                         assembler_.constant(std::numeric_limits<std::uint32_t>::max()));
      }
      values_[node.id] = {{length, 1}};
    }
  }
}

// A value is indexed as if it were a variable.
Translator::Value Translator::index(const ir::Node& node) {
  const ir::Node* whole = node.operands[0];
  const Pointer start{.access = {.root = whole, .type = whole->type},
                      .registers = together(value(whole))};
  const Range result = assembler_.allocate(node.type->leaves);
  load(node, element(start, node.operands[1]), result.first);
  return {result};
}

Translator::Value Translator::atomic(const ir::Node& node) {
  const Access& access = pointers_[node.operands[0]->id].access;
  if (node.op != Op::atomic_load) code_.memories[access.memory].written = true;
  const Range result = assembler_.allocate(node.op == Op::atomic_compare_exchange ? 2 : 1);
  const Op combiner = ir::arithmetic_of(node.op);
  assembler_.emit(
      {.action = Action::atomic,
       .op = node.op,
       .result = result.first,
       .a = node.operands.size() > 1 ? component(node.operands[1]) : assembler_.constant(0),
       .b = node.operands.size() > 2 ? component(node.operands[2]) : assembler_.constant(0),
       .count = result.count,
       .detail = add_access(node, access),
       .function =
           combiner == Op::constant ? nullptr : function_for(combiner, access.type->scalar)});
  return {result};
}

}  // namespace weft::interpreter
