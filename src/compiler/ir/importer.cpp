#include "compiler/ir/importer.hpp"

#include <utility>

#include "base/format.hpp"

namespace weft::ir {

Function* Importer::copy(const Function& original) {
  Function*& function = function_copies_[&original];
  if (function != nullptr) return function;
  function = module_.new_function();
  function->name = original.name;
  function->result = copy(*original.result);
  function->parameters = copy(original.parameters);
  function->body = copy(original.body);
  functions_.push_back(function);
  return function;
}

Block Importer::copy(const Block& original) {
  Block nodes;
  nodes.reserve(original.size());
  for (const Node* node : original) nodes.push_back(copy(*node));
  return nodes;
}

Node* Importer::copy(const Node& original) {
  Node*& node = node_copies_[&original];
  if (node != nullptr) return node;
  node = module_.new_node(original.op, copy(*original.type));
  node->name = original.name;
  node->location = location_;
  node->literals = original.literals;
  node->operands = copy(original.operands);
  if (original.guard != nullptr) node->guard = copy(*original.guard);
  for (const Block& nested : original.blocks) node->blocks.push_back(copy(nested));
  if (original.callee != nullptr) node->callee = copy(*original.callee);
  return node;
}

const Type* Importer::copy(const Type& original) {
  Types& types = module_.types;
  switch (original.kind) {
    case Type::Kind::none: return types.none();
    case Type::Kind::scalar:
    case Type::Kind::vector: return types.vector(original.scalar, original.width());
    case Type::Kind::atomic: return types.atomic(original.scalar);
    case Type::Kind::array: return types.array(copy(*original.element), original.count);
    case Type::Kind::pointer:
      return types.pointer(original.space, copy(*original.element), original.access);
    case Type::Kind::structure: {
      std::vector<Member> members = original.members;
      for (Member& member : members) member.type = copy(*member.type);
      return types.result_structure(original.name, std::move(members));
    }
    default: fail(ErrorCode::internal, "a library cannot use {}", name_of(original));
  }
}

}  // namespace weft::ir
