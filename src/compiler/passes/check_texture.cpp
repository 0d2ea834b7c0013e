#include "compiler/passes/check_texture.hpp"

#include "compiler/ir/term.hpp"
#include "compiler/ir/texture.hpp"

namespace weft::passes {

using namespace ir;
using enum TextureArgument;

Node* texel_exists(Builder& builder, const Node& access) {
  const TextureCall call(access);
  TextureCall query(call[texture]);
  Node* exists = nullptr;
  const auto require_below = [&](Node* index, Node* end) {
    Node* holds = builder.op(Op::less, {index, end});
    exists = exists == nullptr ? holds : builder.op(Op::bit_and, {exists, holds});
  };
  if (call.has(layer)) require_below(call[layer], query.append(builder, Op::texture_layers));
  if (call.has(sample)) require_below(call[sample], query.append(builder, Op::texture_samples));
  Node* mip = call[level];
  if (mip != nullptr && !(mip->is_constant() && mip->bits() == 0)) {
    const Term levels(builder, query.append(builder, Op::texture_levels));
    require_below(mip, levels);
    mip = levels.with(mip).min(levels - levels.integer(1));
  }
  query[level] = mip;
  Node* size = query.append(builder, Op::texture_size);
  if (size->type->is_scalar()) require_below(call[coordinates], size);
  for (std::uint64_t axis = 0; axis < size->type->count; ++axis) {
    Node* position = builder.extract(call[coordinates], axis);
    require_below(position, builder.extract(size, axis));
  }
  return exists;
}

Node* guard_texture(Builder& builder, const Node& node, Node* valid) {
  const TextureCall call(node);
  Node* result = node.op == Op::texture_store ? nullptr : builder.variable(node.type);
  // A sample must run in the whole quad. It is safe to, since the index of a handle is clamped.
  Node* early = takes_derivatives(node) ? call.append(builder, node.op) : nullptr;
  Node* test = builder.statement(Op::if_, {valid});
  builder.inside(test->blocks[0], [&] {
    Node* value = early != nullptr ? early : call.append(builder, node.op);
    if (result != nullptr) builder.store(result, value);
  });
  return result == nullptr ? nullptr : builder.load(result);
}

}  // namespace weft::passes
