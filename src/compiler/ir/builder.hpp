#pragma once

#include <vector>

#include "compiler/ir/module.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::ir {

/// Appends instructions to a block. Given only constants, `op` (for component-wise and derived
/// operations), `construct`, `extract`, `index`, `splat`, `convert` and `bitcast` append nothing
/// and return a constant, on abstract types too: this is the constant evaluator.
class Builder {
 public:
  explicit Builder(Module& module, Block* block = nullptr) : module(module), block(block) {}

  Module& module;
  Block* block;               ///< Where instructions go; may be null while only constants are made.
  Location location;          ///< Given to each new node.
  Fault fault = Fault::none;  ///< The first fault met in folding since this was last cleared.

  Types& types() const { return module.types; }

  /// A constant from the bits of each of its scalars.
  Node* constant(const Type* type, std::vector<Bits> leaves);
  Node* zero(const Type* type) { return constant(type, {}); }
  /// A scalar or vector constant with `value`, converted, in each component.
  Node* integer(const Type* type, std::int64_t value);
  /// A scalar or vector constant with `value`, converted, in each component.
  Node* real(const Type* type, double value);
  Node* u32(std::uint32_t value) { return integer(types().scalar(Scalar::u32), value); }
  Node* boolean(bool value) { return integer(types().scalar(Scalar::boolean), value ? 1 : 0); }

  /// Appends an instruction as it is given, with no folding. `if_` and `loop` get their two blocks.
  Node* append(Op op, const Type* type, std::vector<Node*> operands = {});
  /// Appends an instruction that has no result.
  Node* statement(Op op, std::vector<Node*> operands = {});
  /// An operation with signatures, which the operands' types must match exactly.
  Node* op(Op op, std::vector<Node*> operands);

  Node* construct(const Type* type, std::vector<Node*> parts);
  Node* extract(Node* composite, std::uint64_t part);
  Node* index(Node* composite, Node* position);
  /// A vector of `width` copies of a scalar; the value itself if it has that width already.
  Node* splat(Node* value, std::uint32_t width);
  /// Converts each scalar of a scalar, vector or matrix, or of a constant array of those.
  Node* convert(Node* value, Scalar to);
  Node* bitcast(Node* value, const Type* to);
  Node* builtin_value(BuiltinValue which, const Type* type);

  /// A function's variable, holding `initial` or else zero.
  Node* variable(const Type* type, Node* initial = nullptr);
  Node* member(Node* pointer, std::uint64_t number);
  Node* element(Node* pointer, Node* position);
  /// `member` or `element`, whichever the target's type calls for.
  Node* part(Node* pointer, std::uint64_t number);
  Node* load(Node* pointer);
  Node* store(Node* pointer, Node* value) { return statement(Op::store, {pointer, value}); }
  Node* call(Function* callee, std::vector<Node*> arguments);

  /// Runs `fill` with `nested` as the current block.
  template <class Fill>
  void inside(Block& nested, Fill&& fill) {
    Block* const outer = block;
    block = &nested;
    fill();
    block = outer;
  }
};

}  // namespace weft::ir
