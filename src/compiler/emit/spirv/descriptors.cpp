#include <map>
#include <set>
#include <utility>

#include "base/rounding.hpp"
#include "compiler/emit/spirv/globals.hpp"

// The part of `Globals` for arguments that arrive as descriptors.

namespace weft::spirv {

using namespace ir;

namespace {

// Whether Vulkan takes the layout for a uniform buffer, where it rounds the alignment of arrays,
// matrices and structures up to 16. WGSL does not, most notably for matrices of two rows.
bool has_extended_layout(const Type& type) {
  if (type.is_matrix() || type.is(Type::Kind::array)) {
    return type.stride % 16 == 0 && has_extended_layout(*type.element);
  }
  std::uint64_t free_from = 0;
  for (const Member& member : type.members) {
    const Type& inner = *member.type;
    if (member.offset < free_from || !has_extended_layout(inner)) return false;
    if (inner.is_scalar() || inner.is_vector()) continue;
    if (member.offset % 16 != 0) return false;
    free_from = round_up(member.offset + inner.size, 16);
  }
  return true;
}

spv::StorageClass storage_of(Space space) {
  switch (space) {
    case Space::storage: return spv::StorageClassStorageBuffer;
    case Space::uniform: return spv::StorageClassUniform;
    case Space::handle: return spv::StorageClassUniformConstant;
    default: return spv::StorageClassPushConstant;
  }
}

bool is_storage_texture(const Type& type) {
  return type.is(Type::Kind::texture) && type.texture.kind == TextureKind::storage;
}

spv::Capability varying_index_for(const Place& place) {
  if (place.storage == spv::StorageClassStorageBuffer) {
    return spv::CapabilityStorageBufferArrayNonUniformIndexing;
  }
  if (place.storage == spv::StorageClassUniform) {
    return spv::CapabilityUniformBufferArrayNonUniformIndexing;
  }
  return is_storage_texture(*place.type) ? spv::CapabilityStorageImageArrayNonUniformIndexing
                                         : spv::CapabilitySampledImageArrayNonUniformIndexing;
}

Id array_of(Code& code, Id descriptor, std::uint64_t count) {
  if (count != 0) {
    return code.encoder.distinct_type(spv::OpTypeArray, {descriptor, code.types.u32(count)});
  }
  code.encoder.require(spv::CapabilityRuntimeDescriptorArray);
  return code.encoder.distinct_type(spv::OpTypeRuntimeArray, {descriptor});
}

}  // namespace

void Globals::number_descriptors() {
  std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
  for (const Global& global : module_.globals) {
    if (global.binding) taken.emplace(global.group.value_or(0), *global.binding);
  }
  std::map<std::uint32_t, std::uint32_t> next;  // for each group
  for (const Global& global : module_.globals) {
    if (!global.is_binding() || global.space() == Space::immediate) continue;
    emit::SpirvArgument& argument = variables_[global.pointer].argument;
    argument.group = global.group.value_or(0);
    std::uint32_t& free = next[argument.group];
    while (taken.contains({argument.group, free})) ++free;
    argument.binding = global.binding ? *global.binding : free++;
  }
}

// The place of a binding array is that of its first element.
void Globals::declare_descriptor(const Global& global) {
  Encoder& encoder = code_.encoder;
  Variable& variable = variables_[global.pointer];
  const bool is_array = global.type()->is(Type::Kind::binding_array);
  const Type& type = is_array ? *global.type()->element : *global.type();
  Place& place = variable.place;
  place.type = &type;
  place.storage = storage_of(global.space());
  if (is_array) place.path.push_back(code_.types.u32(0));
  if (global.space() == Space::handle) {
    variable.block = code_.types.plain(type);
  } else if (global.space() == Space::uniform && !has_extended_layout(type)) {
    place.form = Place::Form::words;
    variable.block = words_block(place.storage, type.size);
  } else {
    const bool is_block = type.is(Type::Kind::structure) && ends_in_runtime_array(type);
    variable.block = is_block ? code_.types.laid_out(type) : code_.types.block_of(type);
    memory_.require_access(type, place.storage);
    if (!is_block) {
      encoder.name_member(variable.block, 0, global.pointer->name);
      place.path.push_back(code_.types.u32(0));
    }
  }
  place.variable = encoder.variable(
      place.storage,
      is_array ? array_of(code_, variable.block, global.type()->count) : variable.block);
  encoder.name(place.variable, global.pointer->name);
  if (global.space() == Space::immediate) return;
  encoder.decorate(place.variable, spv::DecorationDescriptorSet, {variable.argument.group});
  encoder.decorate(place.variable, spv::DecorationBinding, {variable.argument.binding});
  describe_access(global, place);
}

void Globals::describe_access(const Global& global, const Place& place) {
  const bool is_texture = is_storage_texture(*place.type);
  if (global.space() != Space::storage && !is_texture) return;
  const Access access =
      is_texture ? static_cast<Access>(place.type->texture.access) : global.pointer->type->access;
  if (access != Access::read_write) {
    code_.encoder.decorate(place.variable, access == Access::read ? spv::DecorationNonWritable
                                                                  : spv::DecorationNonReadable);
  } else if (is_texture || orders_storage_) {
    code_.encoder.decorate(place.variable, spv::DecorationCoherent);
  }
}

Place Globals::descriptor_of(const Node& global, Index index, bool varies) {
  Place place = variables_.at(&global).place;
  place.path[0] = code_.resize(index.id, index.scalar, Scalar::u32);
  place.varies = varies;
  if (varies) {
    code_.encoder.require(spv::CapabilityShaderNonUniform);
    code_.encoder.require(varying_index_for(place));
  }
  return place;
}

}  // namespace weft::spirv
