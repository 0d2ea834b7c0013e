#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/assembler.hpp"
#include "interpreter/code.hpp"

namespace weft::interpreter {

/// Turns a module without derived operations into `Code`. Its functions lie in translate_*.cpp.
class Translator {
 public:
  /// The code for `module`, which must outlive it.
  static Code translate(const ir::Module& module, std::uint32_t subgroup_size);

 private:
  /// The registers of a value's scalars, in order. Composites share those of their parts.
  using Value = std::vector<Range>;

  /// A pointer is resolved here: only its indices are left for run time.
  struct Pointer {
    Access access;
    Register registers = no_register;  ///< The variable's first, unless it is in memory.
  };

  static constexpr std::uint32_t no_slot = ~0U;

  /// Where the jumps in the block at hand lead.
  struct Exits {
    std::uint32_t break_slot = 0;
    std::uint32_t continue_slot = 0;
    std::uint32_t return_slot = no_slot;  ///< None if the function returns only at its end.
    Range result;                         ///< The variable for the function's result.
  };

  explicit Translator(Code& code);

  // Control flow.
  void block(const ir::Block& nodes);
  void instruction(const ir::Node& node);
  void control(const ir::Node& node);
  void conditional(const ir::Node& node);
  void loop(const ir::Node& node);
  void cases(const ir::Node& node);
  Value inline_function(const ir::Function& function);
  std::uint32_t take_slot();
  void jump(Action action, std::uint32_t slot, Register condition = no_register);
  void land_jumps(std::size_t from);

  // Values.
  const Value& value(const ir::Node* node);
  Register component(const ir::Node* node, std::uint32_t number = 0);
  Register together(const Value& value);
  void transfer(Action action, Register target, const Value& source);
  Register compute(ir::Op op, ir::Scalar type, Register a, Register b);
  Value componentwise(const ir::Node& node);
  Value composite(const ir::Node& node);
  Value bitcast(const ir::Node& node);
  Value builtin_value(const ir::Node& node);
  Register input(std::uint32_t number);
  Register lane_number(std::uint32_t divisor, std::uint32_t modulus);
  Value subgroup(const ir::Node& node);
  static ir::LaneFunction function_for(ir::Op op, ir::Scalar type);

  // Memory.
  void globals();
  void declare(const ir::Node& variable, const ir::Node* initial);
  void memory(const ir::Node& node);
  static Pointer part(Pointer whole, std::uint64_t number);
  Pointer indexed(Pointer whole, const ir::Node* position);
  Pointer element(Pointer whole, const ir::Node* position);
  Pointer run_element(const ir::Node& node, std::uint32_t run, std::uint32_t number);
  void load(const ir::Node& node, const Pointer& source, Register target);
  void store(const ir::Node& node, const Pointer& target, const Value& source);
  Value index(const ir::Node& node);
  Value atomic(const ir::Node& node);
  std::uint32_t add_access(const ir::Node& node, Access access);

  static Value slice(const Value& whole, std::uint64_t first, std::uint64_t count);

  Code& code_;
  Assembler assembler_;
  // By node id. Each inlining of a function overwrites the entries of the one before.
  std::vector<Value> values_;
  std::vector<Pointer> pointers_;
  Exits exits_;
  std::vector<std::uint32_t> open_jumps_;  ///< Steps whose `target` is not known yet.
  std::uint32_t slots_in_use_ = 0;
  std::uint32_t depth_ = 0;
  std::uint32_t nodes_seen_ = 0;
};

}  // namespace weft::interpreter
