#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

constexpr std::uint64_t max_unrolled_parts = 4;

bool has_padding(const Type& type) {
  if (type.is(Type::Kind::array) || type.is_matrix()) {
    return type.stride != type.element->size || has_padding(*type.element);
  }
  std::uint64_t filled = 0;
  for (const Member& member : type.members) {
    if (has_padding(*member.type)) return true;
    filled += member.type->size;
  }
  return type.is(Type::Kind::structure) && filled != type.size;
}

void store_parts(Builder& builder, Node* pointer, Node* value) {
  const Type& type = *value->type;
  if (!has_padding(type)) {
    builder.store(pointer, value);
  } else if (type.is(Type::Kind::array) && type.count > max_unrolled_parts) {
    build_loop(builder, builder.u32(0), type.count, 1, [&](Node* i) {
      Node* target = builder.element(pointer, i);
      store_parts(builder, target, builder.index(value, i));
    });
  } else {
    for (std::uint64_t i = 0; i < type.count; ++i) {
      Node* target = builder.part(pointer, i);
      store_parts(builder, target, builder.extract(value, i));
    }
  }
}

}  // namespace

void preserve_padding(Module& module) {
  rewrite(module, [](Builder& builder, Node& node) -> Node* {
    if (node.op != Op::store || node.operands[0]->type->space != Space::storage ||
        !has_padding(*node.operands[1]->type)) {
      return &node;
    }
    store_parts(builder, node.operands[0], node.operands[1]);
    return nullptr;
  });
}

}  // namespace weft::passes
