#include <algorithm>
#include <utility>

#include "interpreter/translator.hpp"

// A construct parks lanes in slots, and ends by joining them. Whenever no lane is left active, the
// code skips to the end of the innermost block, where the next parked lanes are taken up.

namespace weft::interpreter {
namespace {

using ir::Op;

constexpr std::uint32_t max_depth = 2048;

bool returns_early(const ir::Function& function) {
  bool found = false;
  ir::walk(function.body, [&](const ir::Node& node) {
    found = found || (node.op == Op::return_ && &node != function.body.back());
  });
  return found;
}

}  // namespace

Code Translator::translate(const ir::Module& module, std::uint32_t subgroup_size) {
  Code code{.module = &module, .lanes = module.invocations(), .subgroup_size = subgroup_size};
  Translator translator(code);
  std::uint64_t lanes = 1;
  for (const std::uint32_t size : module.workgroup_size) {
    lanes *= size;
    if (lanes > max_lanes) translator.assembler_.refuse("invocations in a workgroup", max_lanes);
  }
  translator.globals();
  translator.inline_function(module.entry());
  translator.land_jumps(0);
  translator.assembler_.finish();
  return code;
}

Translator::Translator(Code& code)
    : code_(code),
      assembler_(code),
      values_(code.module->node_count()),
      pointers_(code.module->node_count()) {}

std::uint32_t Translator::take_slot() {
  code_.slots = std::max(code_.slots, slots_in_use_ + 1);
  return slots_in_use_++;
}

void Translator::jump(Action action, std::uint32_t slot, Register condition) {
  open_jumps_.push_back(assembler_.emit({.action = action, .a = condition, .detail = slot}));
}

void Translator::land_jumps(std::size_t from) {
  for (; open_jumps_.size() > from; open_jumps_.pop_back()) {
    code_.steps[open_jumps_.back()].target = assembler_.next_step();
  }
}

void Translator::block(const ir::Block& nodes) {
  if (++depth_ > max_depth) assembler_.refuse("nested blocks and calls", max_depth);
  for (const ir::Node* node : nodes) {
    if (++nodes_seen_ > max_steps) {
      assembler_.refuse("operations, with its calls inlined", max_steps);
    }
    if (ir::family_of(node->op) == ir::Family::control) {
      control(*node);
    } else {
      instruction(*node);
    }
  }
  --depth_;
}

void Translator::control(const ir::Node& node) {
  switch (node.op) {
    case Op::if_: return conditional(node);
    case Op::loop: return loop(node);
    case Op::switch_: return cases(node);
    case Op::print: return;
    case Op::assert_:
      assembler_.emit({.action = Action::require,
                       .a = component(node.operands[0]),
                       .count = 1,
                       .detail = add_access(node, {})});
      return;
    case Op::break_: return jump(Action::leave, exits_.break_slot);
    case Op::continue_: return jump(Action::leave, exits_.continue_slot);
    case Op::return_:
      if (exits_.return_slot == no_slot) return;
      if (!node.operands.empty()) {
        transfer(Action::assign, exits_.result.first, value(node.operands[0]));
      }
      return jump(Action::leave, exits_.return_slot);
    default:
      for (std::size_t i = 0; i < node.operands.size(); ++i) {
        const ir::Node* argument = node.operands[i];
        const std::uint32_t parameter = node.callee->parameters[i]->id;
        if (argument->type->is_pointer()) {
          pointers_[parameter] = pointers_[argument->id];
        } else {
          values_[parameter] = value(argument);
        }
      }
      values_[node.id] = inline_function(*node.callee);
  }
}

void Translator::conditional(const ir::Node& node) {
  const std::size_t outer_jumps = open_jumps_.size();
  const std::uint32_t slot = take_slot();
  jump(Action::branch, slot, component(node.operands[0]));
  block(node.blocks[0]);
  land_jumps(outer_jumps);
  if (!node.blocks[1].empty()) {
    jump(Action::swap, slot);
    block(node.blocks[1]);
    land_jumps(outer_jumps);
  }
  jump(Action::join, slot);
  --slots_in_use_;
}

void Translator::loop(const ir::Node& node) {
  const std::size_t outer_jumps = open_jumps_.size();
  const Exits outer = exits_;
  exits_.break_slot = take_slot();
  exits_.continue_slot = take_slot();
  const std::uint32_t start = assembler_.next_step();
  block(node.blocks[0]);
  land_jumps(outer_jumps);
  jump(Action::join, exits_.continue_slot);
  block(node.blocks[1]);
  assembler_.emit({.action = Action::repeat, .target = start});
  land_jumps(outer_jumps);
  jump(Action::join, exits_.break_slot);
  slots_in_use_ -= 2;
  exits_ = outer;
}

// Each case is an `if` that ends in a break, which leaves the default for the remaining lanes.
void Translator::cases(const ir::Node& node) {
  const ir::Node* selector = node.operands[0];
  std::vector<std::vector<Bits>> labels(node.blocks.size());
  for (std::size_t i = 0; i < node.literals.size(); i += 2) {
    labels[node.literals[i + 1]].push_back(node.literals[i]);
  }

  const std::size_t outer_jumps = open_jumps_.size();
  const std::uint32_t outer_break = std::exchange(exits_.break_slot, take_slot());
  const std::uint32_t others = take_slot();
  for (std::size_t i = 0; i + 1 < node.blocks.size(); ++i) {
    Register chosen = assembler_.constant(0);
    for (const Bits label : labels[i]) {
      const Register equal = compute(Op::equal, selector->type->scalar, component(selector),
                                     assembler_.constant(label));
      chosen = label == labels[i].front() ? equal
                                          : compute(Op::bit_or, ir::Scalar::boolean, chosen, equal);
    }
    const std::size_t earlier_jumps = open_jumps_.size();
    jump(Action::branch, others, chosen);
    block(node.blocks[i]);
    jump(Action::leave, exits_.break_slot);
    land_jumps(earlier_jumps);
    jump(Action::join, others);
  }
  block(node.blocks.back());
  land_jumps(outer_jumps);
  jump(Action::join, exits_.break_slot);
  slots_in_use_ -= 2;
  exits_.break_slot = outer_break;
}

Translator::Value Translator::inline_function(const ir::Function& function) {
  const Exits outer = std::exchange(exits_, {});
  Value result;
  if (returns_early(function)) {
    const std::size_t outer_jumps = open_jumps_.size();
    exits_.return_slot = take_slot();
    if (function.result->leaves != 0) {
      exits_.result = assembler_.allocate(function.result->leaves);
      transfer(Action::copy, exits_.result.first, {assembler_.zeros(exits_.result.count)});
      result = {exits_.result};
    }
    block(function.body);
    land_jumps(outer_jumps);
    jump(Action::join, exits_.return_slot);
    --slots_in_use_;
  } else {
    block(function.body);
    if (function.result->leaves != 0) {
      // A function without any return ends in an endless loop.
      const ir::Node* last = function.body.back();
      result = last->op == Op::return_ ? value(last->operands[0])
                                       : Value{assembler_.zeros(function.result->leaves)};
    }
  }
  exits_ = outer;
  return result;
}

}  // namespace weft::interpreter
