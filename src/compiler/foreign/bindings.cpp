#include "compiler/foreign/bindings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/spirv/textures.hpp"
#include "compiler/untyped.hpp"

// A block of one member stands for that member. A binding is called what the source calls it in
// expressions, and its block's name and its members' are aliases, where they are unambiguous.

namespace weft::foreign {
namespace {

/// One variable, with each of its other names and what follows its own name in their targets.
struct Variable {
  BindingInfo info;
  std::vector<Alias> aliases;
  bool is_used = false;
};

std::string numbered_name(const BindingInfo& info) {
  if (info.kind == BindingKind::immediate) return "push";
  return info.group == 0U ? formatted("binding{}", *info.binding)
                          : formatted("set{}_binding{}", *info.group, *info.binding);
}

void describe_image(const Binary& binary, const Instruction& type, BindingInfo& info) {
  info.kind = type.op == spv::OpTypeSampler ? BindingKind::sampler : BindingKind::texture;
  info.layout.type = type.op == spv::OpTypeSampler ? "sampler" : "texture";
  const Instruction& image = type.op == spv::OpTypeSampledImage ? binary[type.operands[0]] : type;
  if (image.op != spv::OpTypeImage) {
    if (type.op != spv::OpTypeSampler) binary.unsupported(formatted("the type of '{}'", info.name));
    return;
  }
  using enum TextureDimension;
  const Words& words = image.operands;
  const bool has_layers = words[3] != 0, is_storage = words[5] == 2;
  info.texture = {.kind = is_storage      ? TextureKind::storage
                          : words[2] == 1 ? TextureKind::depth
                                          : TextureKind::sampled,
                  .dimension = words[1] == spv::DimCube ? (has_layers ? cube_array : cube)
                               : words[1] == spv::Dim1D ? d1
                               : words[1] == spv::Dim3D ? d3
                                                        : (has_layers ? d2_array : d2),
                  .multisampled = words[4] != 0,
                  .scalar = scalar_of(binary, binary[words[0]]),
                  .access = is_storage ? TextureAccess::read_write : TextureAccess::read};
  if (is_storage)
    info.texture.format = spirv::texel_format_of(static_cast<spv::ImageFormat>(words[6]));
  info.writes = is_storage;
  info.with_sampler = type.op == spv::OpTypeSampledImage;
  info.compares = info.with_sampler && info.texture.kind == TextureKind::depth;
}

void describe_block(const Binary& binary, const Instruction& global, const Instruction& type,
                    Layouts& layouts, Variable& variable) {
  BindingInfo& info = variable.info;
  const std::uint32_t space = global.operands[0];
  const bool is_storage = space == spv::StorageClassStorageBuffer ||
                          binary.decoration(type.result, spv::DecorationBufferBlock);
  info.kind = is_storage                          ? BindingKind::storage
              : space == spv::StorageClassUniform ? BindingKind::uniform
                                                  : BindingKind::immediate;
  if (type.op != spv::OpTypeStruct) binary.unsupported("variables that are not blocks");
  bool has_writable = false;
  for (std::uint32_t index = 0; index < type.operands.size(); ++index) {
    has_writable |= !binary.decoration(type.result, spv::DecorationNonWritable, index);
  }
  info.writes &=
      is_storage && has_writable && !binary.decoration(global.result, spv::DecorationNonWritable);
  Layout block = layouts.of(type);
  const Layout& last = block.parts.back();
  if (!is_storage && last.kind == Layout::Kind::array && last.count == 0) {
    binary.unsupported("runtime-sized arrays outside storage buffers");
  }
  const bool is_wrapper = block.parts.size() == 1 && last.offset == 0;
  const bool has_names = !binary.name_of(type.result, 0).empty();
  const std::string block_name = plain_name(binary.name_of(type.result));
  if (info.name.empty()) info.name = is_wrapper && has_names ? last.name : block_name;
  if (info.name.empty()) info.name = numbered_name(info);
  variable.aliases.push_back({block_name, ""});
  for (const Layout& member : block.parts) {
    if (has_names) variable.aliases.push_back({member.name, is_wrapper ? "" : "." + member.name});
  }
  if (is_wrapper && std::ranges::count(last.parts, last.name, &Layout::name) == 0) {
    variable.aliases.push_back({info.name + "." + last.name, ""});
    variable.aliases.push_back({block_name + "." + last.name, ""});
  }
  info.layout = is_wrapper ? last : block;
  info.layout.name.clear();
  info.alignment = info.layout.align;
}

Variable describe(const Binary& binary, const Instruction& global, const Uses& uses,
                  Layouts& layouts) {
  const Id id = global.result;
  Variable variable{.info = {.name = plain_name(binary.name_of(id))}, .is_used = uses.contains(id)};
  BindingInfo& info = variable.info;
  if (variable.is_used) {
    info.reads = uses.at(id).reads;
    info.writes = uses.at(id).writes;
  }
  if (is_descriptor(global)) {
    info.group = binary.decoration(id, spv::DecorationDescriptorSet).value_or(0);
    info.binding = binary.decoration(id, spv::DecorationBinding).value_or(0);
  }
  const Instruction* type = &binary.target_of(global);
  if (type->op == spv::OpTypeArray || type->op == spv::OpTypeRuntimeArray) {
    if (!is_descriptor(global)) binary.unsupported("arrays of push constant blocks");
    info.array_count = type->op == spv::OpTypeArray ? binary.value_of(type->operands[1]) : 0;
    type = &binary[type->operands[0]];
  }
  if (global.operands[0] == spv::StorageClassUniformConstant) {
    describe_image(binary, *type, info);
    if (info.name.empty()) info.name = numbered_name(info);
  } else {
    describe_block(binary, global, *type, layouts, variable);
  }
  variable.aliases.push_back({numbered_name(info), ""});
  return variable;
}

bool same_layout(const Layout& a, const Layout& b) {
  return a.type == b.type && a.offset == b.offset && a.size == b.size && a.stride == b.stride &&
         std::ranges::equal(a.parts, b.parts, same_layout);
}

// Two views of one descriptor, as a table has for each type of element.
void merge(const Binary& binary, Variable& first, const Variable& second) {
  BindingInfo& info = first.info;
  const BindingInfo& other = second.info;
  if (info.kind != other.kind || info.kind == BindingKind::immediate ||
      info.array_count.has_value() != other.array_count.has_value()) {
    binary.unsupported(formatted("'{}' and '{}' at one binding", info.name, other.name));
  }
  info.reads |= other.reads;
  info.writes |= other.writes;
  info.alignment = std::max(info.alignment, other.alignment);
  if (same_layout(info.layout, other.layout)) {
    first.aliases.insert(first.aliases.end(), second.aliases.begin(), second.aliases.end());
  } else {
    const std::uint64_t size = std::max(info.layout.size, other.layout.size);
    info.layout = untyped_layout(info.kind == BindingKind::storage ? 0 : size);
    std::erase_if(first.aliases, [](const Alias& alias) { return !alias.target.empty(); });
  }
  first.aliases.push_back({other.name, ""});
}

void add_names(const std::vector<Variable>& used, const std::vector<Variable>& idle,
               Reflection& reflection) {
  std::set<std::string> taken;
  for (const Variable& variable : used) {
    BindingInfo& info = reflection.bindings.emplace_back(variable.info);
    while (!taken.insert(info.name).second) info.name += "_" + numbered_name(info);
  }
  std::map<std::string, std::set<std::string>> targets;
  for (std::size_t index = 0; index < used.size(); ++index) {
    for (const auto& [name, rest] : used[index].aliases) {
      targets[name].insert(reflection.bindings[index].name + rest);
    }
  }
  for (const auto& [name, meanings] : targets) {
    if (name.empty() || name[0] == '.' || !taken.insert(name).second) continue;
    if (meanings.size() == 1) reflection.aliases.push_back({name, *meanings.begin()});
  }
  for (const Variable& variable : idle) {
    if (!taken.insert(variable.info.name).second) continue;
    reflection.unused.push_back(variable.info.name);
    for (const auto& [name, rest] : variable.aliases) {
      if (name.empty() || name[0] == '.' || !taken.insert(name).second) continue;
      reflection.aliases.push_back({name, variable.info.name + rest});
    }
  }
}

}  // namespace

bool is_descriptor(const Instruction& global) {
  if (global.op != spv::OpVariable) return false;
  const std::uint32_t space = global.operands[0];
  return space == spv::StorageClassStorageBuffer || space == spv::StorageClassUniform ||
         space == spv::StorageClassUniformConstant;
}

void reflect_bindings(const Binary& binary, const Uses& uses, Layouts& layouts,
                      Reflection& reflection) {
  std::vector<Variable> used, idle;
  std::map<std::string, std::size_t> by_number;
  for (const Instruction& global : binary.globals) {
    if (global.op != spv::OpVariable ||
        (!is_descriptor(global) && global.operands[0] != spv::StorageClassPushConstant)) {
      continue;
    }
    Variable variable = describe(binary, global, uses, layouts);
    if (!variable.is_used) {
      idle.push_back(std::move(variable));
      continue;
    }
    const auto [place, is_new] = by_number.try_emplace(numbered_name(variable.info), used.size());
    is_new ? used.push_back(std::move(variable)) : merge(binary, used[place->second], variable);
  }
  std::ranges::stable_partition(used, [](const Variable& one) { return !one.info.array_count; });
  add_names(used, idle, reflection);
}

}  // namespace weft::foreign
