#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "compiler/ir/module.hpp"

namespace weft::emit {

/// The statements that keep the variable `lanes`, the set of a warp's invocations that run
/// together. CUDA does not promise that a warp comes back together after a branch unless told who
/// to wait for, so the set is split by a vote at each branch and restored after it. Only where some
/// of the invocations may have jumped away for good is the hardware asked who is there. With
/// `Module::uniform_subgroups` the set never changes.
class LaneTracker {
 public:
  /// `type` names an integer with a bit for each invocation.
  LaneTracker(const ir::Module& module, std::string_view type);

  /// The variable with its type.
  std::string declaration() const { return std::string(type_) + " lanes"; }

  /// Whether `function` has a subgroup operation, itself or through calls, and so takes `lanes`.
  bool is_needed_in(const ir::Function& function) const { return functions_.contains(&function); }

  /// The statements, possibly none, for before an instruction with blocks.
  std::string before(const ir::Node& owner, const std::string& operand) const;
  /// Those for the start of one of its blocks.
  std::string enter(const ir::Node& owner, std::size_t block) const;
  /// Those for after it.
  std::string after(const ir::Node& owner) const;

 private:
  // What a statement has in it; jumps count only if they leave it.
  struct Contents {
    bool subgroups = false;
    bool breaks = false;
    bool continues = false;
    bool returns = false;
    bool repeats_early = false;  // a loop's own `continue`

    bool escapes() const { return breaks || continues || returns; }
  };

  Contents survey(const ir::Block& block);
  Contents survey(const ir::Node& node);
  void track(const ir::Block& block, bool needed_after);

  std::string_view type_;
  std::unordered_set<const ir::Function*> functions_;
  std::unordered_map<const ir::Node*, Contents> contents_;
  std::unordered_set<const ir::Node*> tracked_;
};

}  // namespace weft::emit
