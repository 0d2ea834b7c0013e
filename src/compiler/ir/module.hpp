#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/source.hpp"
#include "compiler/ir/op.hpp"
#include "compiler/ir/type.hpp"

namespace weft::ir {

/// The bit pattern of one scalar, zero-extended. A boolean is 0 or 1.
using Bits = std::uint64_t;

struct Function;
struct Node;

/// Instructions in the order in which they run. A value is visible later in its own block and in
/// the blocks nested there; anything that must outlive its block goes through a variable.
using Block = std::vector<Node*>;

/// An instruction and its result, or a constant, parameter or global. `Op` says what each field
/// holds for each operation.
struct Node {
  Op op = Op::constant;
  std::uint32_t id = 0;  ///< Unique in the module, and less than `Module::node_count()`.
  const Type* type = nullptr;
  std::vector<Node*> operands;
  std::vector<Bits> literals;
  std::vector<Block> blocks;
  Function* callee = nullptr;
  /// A boolean that passes add to a memory access: when false, nothing happens and the result is 0.
  Node* guard = nullptr;
  Location location;
  std::string name;  ///< The user's name for the value, if it has one; not unique.

  bool is_constant() const { return op == Op::constant; }
  /// Scalar number `leaf` of a constant.
  Bits bits(std::uint64_t leaf = 0) const { return literals.empty() ? 0 : literals[leaf]; }
};

/// A function. One with a result reaches a `return_` on every path.
struct Function {
  std::string name;
  std::vector<Node*> parameters;
  const Type* result = nullptr;  ///< `Types::none()` if there is none.
  Block body;
  Location location;
};

/// A module-scope variable.
struct Global {
  Node* pointer = nullptr;      ///< The `Op::global` node, which has the name and the type.
  Node* initializer = nullptr;  ///< A private variable's constant, or null for zero.
  std::optional<std::uint32_t> group;
  std::optional<std::uint32_t> binding;

  Space space() const { return pointer->type->space; }
  const Type* type() const { return pointer->type->element; }
  /// Whether the host supplies it. These are a kernel's arguments, in `Module::globals`' order.
  bool is_binding() const { return space() >= Space::uniform; }
};

/// One entry point with all that it uses, and nothing else. Overrides have become constants.
class Module {
 public:
  Types types;
  Source source;
  std::vector<Global> globals;  ///< In declaration order.
  /// Callees before their callers, so the entry point is last. It has no parameters and no result:
  /// it reads its inputs with `Op::builtin_value`, as any function may, and `Op::stage_input`.
  std::vector<Function*> functions;
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  std::vector<std::string> unused_bindings;   ///< Declared in the source and left out here.
  std::vector<std::string> unused_variables;  ///< The same, of private and workgroup memory.
  /// Whether the front end has proved that whole subgroups reach each subgroup operation together.
  bool uniform_subgroups = false;
  ShaderStage stage = ShaderStage::compute;
  std::vector<StageVariable> inputs;   ///< What `Op::stage_input` reads.
  std::vector<StageVariable> outputs;  ///< What `Op::stage_output` writes.

  Function& entry() const { return *functions.back(); }
  std::uint32_t invocations() const {
    return workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  }
  std::size_t node_count() const { return nodes_.size(); }

  /// A node that is in no block yet.
  Node* new_node(Op op, const Type* type) {
    return &nodes_.emplace_back(
        Node{.op = op, .id = static_cast<std::uint32_t>(nodes_.size()), .type = type});
  }
  /// The pointer to a new global, which comes after all the others.
  Node* add_global(std::string name, Space space, const Type* type,
                   Access access = Access::read_write) {
    Node* pointer = new_node(Op::global, types.pointer(space, type, access));
    pointer->name = std::move(name);
    globals.push_back({.pointer = pointer});
    return pointer;
  }
  /// A function that is not in `functions` yet.
  Function* new_function() { return &function_storage_.emplace_back(); }

 private:
  std::deque<Node> nodes_;
  std::deque<Function> function_storage_;
};

/// Calls `visit` on each node of `block` and of the blocks nested in it, owners first.
template <class Visit>
void walk(const Block& block, Visit&& visit) {
  for (Node* node : block) {
    visit(*node);
    for (const Block& nested : node->blocks) walk(nested, visit);
  }
}

/// Calls `visit` on each instruction of each function.
template <class Visit>
void walk(const Module& module, Visit&& visit) {
  for (const Function* function : module.functions) walk(function->body, visit);
}

/// The variable, global or parameter that `pointer` leads into.
inline Node* root_of(Node* pointer) {
  while (pointer->op == Op::member || pointer->op == Op::element) pointer = pointer->operands[0];
  return pointer;
}

/// The bytes of the widest single access, and so the most alignment that any access relies on.
constexpr std::uint64_t widest_access = 16;

/// The array type that a `load_run` or `store_run` moves; null for any other node.
inline const Type* run_type_of(const Node& node) {
  if (node.op == Op::load_run) return node.type;
  return node.op == Op::store_run ? node.operands[2]->type : nullptr;
}

/// The workgroup memory that a variable of `type` takes, as WebGPU counts it.
inline std::uint64_t workgroup_bytes(const Type& type) { return (type.size + 15) / 16 * 16; }

/// The workgroup memory that a module takes.
inline std::uint64_t workgroup_bytes(const Module& module) {
  std::uint64_t bytes = 0;
  for (const Global& global : module.globals) {
    if (global.space() == Space::workgroup) bytes += workgroup_bytes(*global.type());
  }
  return bytes;
}

}  // namespace weft::ir
