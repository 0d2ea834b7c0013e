#pragma once

#include <span>
#include <unordered_set>
#include <vector>

#include "compiler/emit/llvm/flow.hpp"
#include "compiler/emit/llvm/memory.hpp"
#include "compiler/emit/llvm/survey.hpp"

namespace weft::simd {

/// What every translation of one kernel starts from.
struct Plan {
  const ir::Module& module;
  const emit::LlvmOptions& options;
  const Survey& survey;
  /// The functions in which each operation must round by itself.
  std::unordered_set<const ir::Function*> exact;
  std::uint32_t width = 1;  ///< Of a gang.

  /// In a workgroup.
  std::uint32_t gangs() const { return (module.invocations() + width - 1) / width; }
};

/// One attempt to write the code of a gang, with every call inlined. It stands only if it leaves
/// the findings unchanged. The code can use the registers that `assemble` defines.
class Translator {
 public:
  Translator(const Plan& plan, Findings& findings);

  Gang gang;
  Workspace workspace;
  bool has_loops = false;

 private:
  using Values = std::vector<Value>;

  /// A variable in cells.
  struct Registers {
    Finding* finding = nullptr;  ///< Null if the variable is in memory.
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t depth = 0;  ///< Of the flow, where it is declared.
    Point last_use;
  };

  /// What a node gave: the scalars of a value, or else where a pointer leads.
  struct Item {
    Values values;
    Registers variable;
    std::size_t cell = 0;
    Address address;
    Operand length;  ///< Of the variable's runtime-sized array.
  };

  // translate_values.cpp
  const Values& values(const ir::Node& node);
  const Value& value(const ir::Node& node) { return values(node)[0]; }
  Values scalars(std::span<ir::Node* const> nodes);
  Values compose(const ir::Node& node);
  Values index(const ir::Node& node);
  Values builtin(const ir::Node& node);
  Value invocation();

  // translate_memory.cpp
  void declare_globals();
  Item declare(const ir::Node& node, const ir::Type& type, const ir::Node* initial, Point last_use);
  Address own_memory(const ir::Type& type);
  Registers add_cells(Finding& finding, const ir::Type& type);
  Item step(const ir::Node& node);
  Takers takers_of(const ir::Node& node);
  Values load(const Item& pointer, const ir::Type& type, const Takers& takers);
  void store(const Item& pointer, const ir::Type& type, const Values& values, const Takers& takers);
  void access(const ir::Node& node);

  // translate_control.cpp
  void translate(std::span<ir::Node* const> nodes);
  void translate(const ir::Node& node);
  void scope(const ir::Block& block);
  Flow::Side side(const ir::Block& block, std::uint32_t end);
  void switch_(const ir::Node& node);
  void iterate(const ir::Node& loop);
  void forget_what_changes_in(const ir::Node& loop);
  void roll(const ir::Node& loop, Finding& finding);
  void loop(const ir::Node& node);
  void call(const ir::Node& node);
  void return_(const ir::Node& node);
  Point at(std::uint32_t position) const { return {callee_.depth, position}; }

  /// The function that is being inlined.
  struct Callee {
    std::uint32_t context = 0;
    std::uint32_t depth = 0;
    Registers result;
  };

  const Plan& plan_;
  Findings& findings_;
  Code& code_ = gang.code;
  Cells cells_{gang, findings_};
  Flow flow_{gang, cells_};
  Memory memory_{gang, workspace};
  std::vector<Item> items_;  ///< For each node.
  Callee callee_;
  std::uint64_t work_ = 0;  ///< The nodes that have been translated.
};

/// The text of the module in which each gang runs `code`, as llvm.hpp describes it. The code can
/// use `%bindings`, `%groups`, the workgroup's `%x`, `%y` and `%z`, and its own number, `%gang`.
emit::LlvmSource assemble(const Plan& plan, Code& code, Workspace& workspace);

}  // namespace weft::simd
