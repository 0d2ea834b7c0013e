#include "compiler/reflect.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/format.hpp"
#include "compiler/ir/buffer_view.hpp"
#include "compiler/ir/collectives.hpp"
#include "compiler/ir/texture_types.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft {
namespace {

using namespace ir;

// Structures can nest so that their description grows exponentially with the source.
constexpr std::size_t max_layout_parts = 1 << 16;

Layout layout_of(const Type& type, std::size_t& parts) {
  if (++parts > max_layout_parts) {
    fail(ErrorCode::limit_exceeded,
         "the types of a kernel's variables exceed the limit of {} members", max_layout_parts);
  }
  if (type.members.size() == 1 && type.members[0].name == buffer_cells) {
    Layout cells = layout_of(*type.part(0), parts);
    cells.type = type.size == 0 ? "buffer" : formatted("buffer<{}>", type.size);
    return cells;
  }
  Layout layout{.type = name_of(type), .size = type.size, .align = type.align};
  if (type.is_scalar() || type.is(Type::Kind::atomic)) {
    layout.scalar = static_cast<DType>(type.scalar);
  } else if (type.is(Type::Kind::structure)) {
    layout.kind = Layout::Kind::structure;
    for (const Member& member : type.members) {
      Layout& part = layout.parts.emplace_back(layout_of(*member.type, parts));
      part.name = member.name;
      part.offset = member.offset;
    }
  } else {
    layout.kind = Layout::Kind::array;
    layout.count = type.count;
    layout.stride = type.stride;
    layout.parts.push_back(layout_of(*type.element, parts));
  }
  return layout;
}

// What is done through a pointer to a global, or through a parameter.
struct Use {
  bool reads = false;
  bool writes = false;
  std::uint64_t alignment = 1;
};

// Callees come first, so a parameter's use is known before any call passes it a pointer.
std::unordered_map<const Node*, Use> find_uses(const Module& module) {
  std::unordered_map<const Node*, Use> uses;
  const auto note = [&](Node* pointer, Use more) {
    Use& use = uses[root_of(pointer)];
    use = {use.reads || more.reads, use.writes || more.writes,
           std::max(use.alignment, more.alignment)};
  };
  walk(module, [&](const Node& node) {
    if (accesses_memory(node.op)) {
      const Type* run = run_type_of(node);
      note(node.operands[0], {reads_memory(node.op), writes_memory(node.op),
                              is_subgroup_matrix_op(node.op) ? widest_access
                              : run == nullptr               ? 1
                                                             : std::min(run->size, widest_access)});
    }
    if (node.op >= Op::texture_sample && node.op <= Op::texture_store) {
      const bool writes = node.op == Op::texture_store;
      for (Node* operand : node.operands) {
        if (operand->type->is_handle()) note(operand, {!writes, writes});
      }
    }
    for (std::size_t i = 0; node.op == Op::call && i < node.operands.size(); ++i) {
      if (node.operands[i]->type->is_pointer())
        note(node.operands[i], uses[node.callee->parameters[i]]);
    }
  });
  return uses;
}

class FeatureFinder {
 public:
  Features features;

  void include(const Type* type) {
    if (!seen_.insert(type).second) return;
    if (type->element != nullptr) include(type->element);
    for (const Member& member : type->members) include(member.type);
    const Scalar scalar = type->scalar;
    const std::uint32_t integer_bits = is_integer(scalar) ? bit_width(scalar) : 0;
    features.f16 |= scalar == Scalar::f16;
    features.bf16 |= scalar == Scalar::bf16;
    features.f64 |= scalar == Scalar::f64;
    features.int8 |= integer_bits == 8;
    features.int16 |= integer_bits == 16;
    features.int64 |= integer_bits == 64;
    if (!type->is(Type::Kind::atomic)) return;
    features.atomic_int64 |= integer_bits == 64;
    features.atomic_f32 |= scalar == Scalar::f32;
    features.atomic_f64 |= scalar == Scalar::f64;
  }

  void include(const Node& node) {
    include(node.type);
    for (const Node* operand : node.operands) include(operand->type);
    const bool is_subgroup_value =
        node.op == Op::builtin_value &&
        static_cast<BuiltinValue>(node.literals[0]) >= BuiltinValue::subgroup_invocation_id;
    features.subgroups |= is_subgroup_value || is_subgroup_matrix_op(node.op) ||
                          family_of(node.op) == Family::subgroup;
  }

 private:
  std::unordered_set<const Type*> seen_;
};

BindingKind kind_of(Space space, const Type& type) {
  if (space == Space::storage) return BindingKind::storage;
  if (space == Space::handle) {
    return type.is(Type::Kind::texture) ? BindingKind::texture : BindingKind::sampler;
  }
  return space == Space::uniform ? BindingKind::uniform : BindingKind::immediate;
}

BindingInfo describe(const Global& global, Use use, std::size_t& parts) {
  const Type& whole = *global.type();
  const bool is_array = whole.is(Type::Kind::binding_array);
  const Type& type = is_array ? *whole.element : whole;
  return {.name = global.pointer->name,
          .kind = kind_of(global.space(), type),
          .layout =
              global.space() == Space::handle ? Layout{.type = type.name} : layout_of(type, parts),
          .group = global.group,
          .binding = global.binding,
          .reads = use.reads,
          .writes = use.writes,
          .alignment = std::max(use.alignment, std::min(type.align, widest_access)),
          .texture = type.texture,
          .compares = type.compares,
          .array_count =
              is_array ? std::optional(static_cast<std::uint32_t>(whole.count)) : std::nullopt};
}

}  // namespace

Reflection reflect(const Module& module) {
  FeatureFinder finder;
  walk(module, [&](const Node& node) { finder.include(node); });
  Reflection reflection{.entry = module.entry().name,
                        .workgroup_size = module.workgroup_size,
                        .workgroup_bytes = workgroup_bytes(module) + collective_bytes(module),
                        .unused = module.unused_bindings,
                        .features = finder.features,
                        .stage = module.stage,
                        .inputs = module.inputs,
                        .outputs = module.outputs};
  for (const StageVariable& input : module.inputs) {
    reflection.features.subgroups |= input.builtin.starts_with("subgroup");
  }
  std::unordered_map<const Node*, Use> uses = find_uses(module);
  std::size_t parts = 0;
  for (const Global& global : module.globals) {
    if (!global.is_binding()) continue;
    reflection.bindings.push_back(describe(global, uses[global.pointer], parts));
  }
  return reflection;
}

std::string graphics_in(const Reflection& reflection) {
  if (reflection.stage != ShaderStage::compute) {
    return formatted("is a {} shader", name_of(reflection.stage));
  }
  for (const BindingInfo& binding : reflection.bindings) {
    if (binding.kind != BindingKind::texture && binding.kind != BindingKind::sampler) continue;
    return formatted("uses '{}', a {}", binding.name, binding.layout.type);
  }
  return {};
}

}  // namespace weft
