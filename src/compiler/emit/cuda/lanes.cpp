#include "compiler/emit/cuda/lanes.hpp"

#include "base/format.hpp"

namespace weft::emit {

using namespace ir;

namespace {

std::string ask_hardware(const Node& owner) {
  return formatted("lanes = __activemask() & before{};", owner.id);
}

}  // namespace

LaneTracker::LaneTracker(const Module& module, std::string_view type) : type_(type) {
  for (const Function* function : module.functions) {
    if (!survey(function->body).subgroups) continue;
    functions_.insert(function);
    if (!module.uniform_subgroups) track(function->body, false);
  }
}

LaneTracker::Contents LaneTracker::survey(const Block& block) {
  Contents all;
  for (const Node* node : block) {
    const Contents own = survey(*node);
    all = {all.subgroups || own.subgroups, all.breaks || own.breaks, all.continues || own.continues,
           all.returns || own.returns};
  }
  return all;
}

LaneTracker::Contents LaneTracker::survey(const Node& node) {
  Contents all{
      .subgroups = family_of(node.op) == Family::subgroup || functions_.contains(node.callee),
      .breaks = node.op == Op::break_,
      .continues = node.op == Op::continue_,
      .returns = node.op == Op::return_};
  for (const Block& block : node.blocks) {
    const Contents inner = survey(block);
    all.subgroups |= inner.subgroups;
    all.breaks |= inner.breaks && node.op == Op::if_;
    (node.op == Op::loop ? all.repeats_early : all.continues) |= inner.continues;
    all.returns |= inner.returns;
  }
  if (all.subgroups || !node.blocks.empty()) contents_[&node] = all;
  return all;
}

// A statement is tracked if it uses the set, or changes it for something later that does.
void LaneTracker::track(const Block& block, bool needed_after) {
  for (std::size_t i = block.size(); i-- > 0;) {
    const Node* node = block[i];
    const auto found = contents_.find(node);
    if (found == contents_.end()) continue;
    const Contents contents = found->second;
    if (contents.subgroups || (contents.escapes() && needed_after)) {
      tracked_.insert(node);
      const bool repeats = node->op == Op::loop;
      const bool keeps_inner_set = node->op == Op::if_ && contents.escapes() && needed_after;
      for (const Block& nested : node->blocks) {
        track(nested, repeats ? contents.subgroups : keeps_inner_set);
      }
    }
    needed_after |= contents.subgroups;
  }
}

std::string LaneTracker::before(const Node& owner, const std::string& operand) const {
  if (!tracked_.contains(&owner)) return {};
  std::string saved = formatted("const {} before{} = lanes;", type_, owner.id);
  if (owner.op == Op::loop) return saved;
  if (owner.op == Op::if_) {
    return formatted("{0} lanes = __ballot_sync(lanes, {1}); if (!{1}) lanes ^= before{2};", saved,
                     operand, owner.id);
  }
  // Invocations run together if they take the same case, whichever of its values they have.
  std::string number;
  const Scalar word = integer_of(bit_width(owner.operands[0]->type->scalar), false);
  for (std::size_t i = 0; i + 1 < owner.literals.size(); i += 2) {
    number += formatted("{}({}) == {}ull ? {} : ", name_of(word), operand, owner.literals[i],
                        owner.literals[i + 1]);
  }
  return formatted("{} lanes = __match_any_sync(lanes, {}{});", saved, number,
                   owner.blocks.size() - 1);
}

std::string LaneTracker::enter(const Node& owner, std::size_t block) const {
  if (owner.op != Op::loop || !tracked_.contains(&owner)) return {};
  const Contents& contents = contents_.at(&owner);
  const std::size_t meeting_place = owner.blocks[1].empty() ? 0 : 1;
  return contents.subgroups && contents.repeats_early && block == meeting_place
             ? ask_hardware(owner)
             : "";
}

std::string LaneTracker::after(const Node& owner) const {
  if (!tracked_.contains(&owner)) return {};
  if (!contents_.at(&owner).escapes()) return formatted("lanes = before{};", owner.id);
  // If one side always jumps away, those who arrive here have the other side's set already.
  for (const Block& block : owner.blocks) {
    if (owner.op == Op::if_ && !block.empty() && is_jump(block.back()->op)) return {};
  }
  return ask_hardware(owner);
}

}  // namespace weft::emit
