#include "compiler/wgsl/analysis/stages.hpp"

#include <array>

#include "compiler/ir/texture.hpp"
#include "compiler/wgsl/semantics/function.hpp"

namespace weft::wgsl {
namespace {

constexpr std::array stages{ShaderStage::compute, ShaderStage::vertex, ShaderStage::fragment};

// An instruction or a variable that a stage lacks, and where it is used.
struct Obstacle {
  const Node* node = nullptr;
  Location where;
};
using Obstacles = std::array<Obstacle, stages.size()>;

bool is_writable(const Type& pointer) {
  const Type* target = pointer.element;
  if (target->is(Type::Kind::binding_array)) target = target->element;
  if (target->is(Type::Kind::texture)) return target->texture.access != TextureAccess::read;
  return pointer.space == ir::Space::storage && pointer.access != ir::Access::read;
}

bool allows(ShaderStage stage, const Node& node) {
  if (node.op == Op::global) {
    if (node.type->space == ir::Space::workgroup) return stage == ShaderStage::compute;
    return stage != ShaderStage::vertex || !is_writable(*node.type);
  }
  if (node.op == Op::discard || ir::takes_derivatives(node)) return stage == ShaderStage::fragment;
  const ir::Family family = ir::family_of(node.op);
  if (family == ir::Family::subgroup) return stage != ShaderStage::vertex;
  return family < ir::Family::barrier || stage == ShaderStage::compute;
}

std::string description_of(const Node& node) {
  if (node.op != Op::global) return formatted("'{}'", ir::function_name_of(node));
  const bool is_shared = node.type->space == ir::Space::workgroup;
  return formatted("the {} variable '{}'", is_shared ? "workgroup" : "writable", node.name);
}

Obstacles obstacles_in(Context& context, const Declaration& declaration,
                       const std::vector<Obstacles>& known) {
  Obstacles found;
  const auto note = [&](const Node& node, Location where) {
    for (std::size_t i = 0; i < stages.size(); ++i) {
      if (found[i].node == nullptr && !allows(stages[i], node)) found[i] = {&node, where};
    }
  };
  const ir::Function* function = context.entity(declaration).function;
  for (const ir::Block* block : {&function->body, &std::as_const(context.unreachable[function])}) {
    ir::walk(*block, [&](const Node& node) { note(node, node.location); });
  }
  for (const Expression* use : declaration.uses) {
    if (const Node* variable = context.entity(*use->target).global.pointer) {
      note(*variable, use->location);
    }
    for (std::size_t i = 0; i < stages.size(); ++i) {
      if (found[i].node == nullptr) found[i] = known[use->target->number][i];
    }
  }
  return found;
}

}  // namespace

void check_stages(Context& context, std::span<const Declaration* const> order) {
  std::vector<Obstacles> known(context.entities.size());
  for (const Declaration* declaration : order) {
    if (context.entity(*declaration).function == nullptr) continue;
    known[declaration->number] = obstacles_in(context, *declaration, known);
    const std::optional<ShaderStage> stage = stage_of(*declaration);
    if (!stage) continue;
    const auto [node, where] = known[declaration->number][static_cast<std::size_t>(*stage)];
    if (node == nullptr) continue;
    context.fail(where, "{} cannot be used in the {} stage, and the entry point '{}' uses it",
                 description_of(*node), ir::name_of(*stage), declaration->name);
  }
}

}  // namespace weft::wgsl
