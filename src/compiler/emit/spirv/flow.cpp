#include "compiler/emit/spirv/flow.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/branches.hpp"
#include "compiler/ir/scalar_ops.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::spirv {

using namespace ir;

namespace {

constexpr std::size_t max_cases = 16383;

// Whether a node leaves the loop or switch that is around it.
bool breaks(const Node* node) {
  if (node->op != Op::if_) return node->op == Op::break_;
  return std::ranges::any_of(node->blocks[0], breaks) ||
         std::ranges::any_of(node->blocks[1], breaks);
}

}  // namespace

void Flow::write(std::span<Node* const> block) {
  for (const Node* node : block) {
    if (code_.block() == 0) return;
    switch (node->op) {
      case Op::if_: write_if(*node); break;
      case Op::switch_: write_switch(*node); break;
      case Op::loop: write_loop(*node); break;
      case Op::break_: jump(*break_); break;
      case Op::continue_: jump(*continue_); break;
      case Op::return_:
        if (node->operands.empty()) {
          code_.end_block(spv::OpReturn);
        } else {
          code_.end_block(spv::OpReturnValue, {value_of(*node->operands[0])});
        }
        break;
      default: write_instruction(*node);
    }
  }
}

void Flow::jump(Target& target) {
  if (code_.block() == 0) return;
  if (target.flag != 0) {
    code_.statement(spv::OpStore, {target.flag, code_.types.constant(Scalar::boolean, 1)});
  }
  code_.end_block(spv::OpBranch, {target.label});
  target.is_reached = true;
}

void Flow::arrive(const Target& merge) {
  code_.begin_block(merge.label);
  if (!merge.is_reached) code_.end_block(spv::OpUnreachable);
}

void Flow::write_if(const Node& node) {
  Target after = new_target();
  const bool has_else = !node.blocks[1].empty();
  const Id labels[] = {code_.encoder.new_id(), has_else ? code_.encoder.new_id() : after.label};
  after.is_reached = !has_else;
  const Id condition = value_of(*node.operands[0]);
  code_.statement(spv::OpSelectionMerge, {after.label, spv::SelectionControlMaskNone});
  code_.end_block(spv::OpBranchConditional, {condition, labels[0], labels[1]});
  for (std::size_t i = 0; i < (has_else ? 2 : 1); ++i) {
    code_.begin_block(labels[i]);
    write(node.blocks[i]);
    jump(after);
  }
  arrive(after);
}

void Flow::write_switch(const Node& node) {
  if (node.literals.size() / 2 > max_cases) {
    fail(ErrorCode::limit_exceeded, "the switch on line {} has {} cases, and SPIR-V's limit is {}",
         node.location.line, node.literals.size() / 2, max_cases);
  }
  const Scalar scalar = node.operands[0]->type->scalar;
  Words labels(node.blocks.size());
  for (Id& label : labels) label = code_.encoder.new_id();
  Words operands{value_of(*node.operands[0]), labels.back()};
  for (std::size_t i = 0; i < node.literals.size(); i += 2) {
    const auto value = static_cast<Bits>(decode_integer(scalar, node.literals[i]));
    operands.push_back(static_cast<std::uint32_t>(value));
    if (bit_width(scalar) == 64) operands.push_back(static_cast<std::uint32_t>(value >> 32));
    operands.push_back(labels[node.literals[i + 1]]);
  }
  Target after = new_target();
  code_.statement(spv::OpSelectionMerge, {after.label, spv::SelectionControlMaskNone});
  code_.end_block(spv::OpSwitch, operands);
  Target* const outer = std::exchange(break_, &after);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    code_.begin_block(labels[i]);
    write(node.blocks[i]);
    jump(after);
  }
  break_ = outer;
  arrive(after);
}

void Flow::write_loop(const Node& node) {
  const Id header = code_.encoder.new_id();
  const Id body = code_.encoder.new_id();
  Target next = new_target();
  Target after = new_target();
  code_.end_block(spv::OpBranch, {header});
  code_.begin_block(header);
  code_.statement(spv::OpLoopMerge,
                  {after.label, next.label,
                   is_unrolled(node) ? spv::LoopControlUnrollMask : spv::LoopControlMaskNone});
  code_.end_block(spv::OpBranch, {body});
  Target* const outer_break = std::exchange(break_, &after);
  Target* const outer_continue = std::exchange(continue_, &next);
  code_.begin_block(body);
  write(node.blocks[0]);
  jump(next);
  code_.begin_block(next.label);
  if (next.is_reached) {
    write_continuing(node.blocks[1], header, after);
  } else {
    code_.end_block(spv::OpBranch, {header});
  }
  break_ = outer_break;
  continue_ = outer_continue;
  arrive(after);
}

// SPIR-V lets only the last branch of a continuing block leave the loop. Any other break leaves a
// switch that is put around the block, and sets a flag for that branch.
void Flow::write_continuing(const Block& block, Id header, Target& after) {
  const bool ends_in_test = !block.empty() && only_breaks(*block.back(), 0);
  const auto rest = std::span(block).first(block.size() - (ends_in_test ? 1 : 0));
  Id leaves = 0;
  if (std::ranges::none_of(rest, breaks)) {
    write(rest);
    if (code_.block() == 0) code_.begin_block(code_.encoder.new_id());
    if (!ends_in_test) return code_.end_block(spv::OpBranch, {header});
    leaves = value_of(*block.back()->operands[0]);
  } else {
    const Id inside = code_.encoder.new_id();
    Target end = new_target();
    end.flag = code_.variable(code_.types.scalar(Scalar::boolean));
    code_.statement(spv::OpStore, {end.flag, code_.types.constant(Scalar::boolean, 0)});
    code_.statement(spv::OpSelectionMerge, {end.label, spv::SelectionControlMaskNone});
    code_.end_block(spv::OpSwitch, {code_.types.u32(0), inside});
    code_.begin_block(inside);
    break_ = &end;
    write(block);
    break_ = &after;
    if (code_.block() != 0) code_.end_block(spv::OpBranch, {end.label});
    code_.begin_block(end.label);
    leaves = code_.value(spv::OpLoad, Scalar::boolean, {end.flag});
  }
  code_.end_block(spv::OpBranchConditional, {leaves, after.label, header});
  after.is_reached = true;
}

}  // namespace weft::spirv
