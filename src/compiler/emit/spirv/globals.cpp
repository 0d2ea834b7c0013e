#include "compiler/emit/spirv/globals.hpp"

#include <algorithm>

#include "base/rounding.hpp"
#include "compiler/ir/ordering.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::spirv {

using namespace ir;
using Form = Place::Form;

namespace {

constexpr std::uint64_t address_bytes = 8;

// Whether `global` is an array of narrow scalars that moves only in whole wide accesses. A driver
// would move those scalars one by one, so it is declared as the wide words instead.
bool moves_in_wide_words(const Module& module, const Global& global) {
  const Type& type = *global.type();
  bool holds = type.is(Type::Kind::array) && type.element->is_scalar() && type.stride < 4 &&
               type.size % widest_access == 0;
  if (!holds) return false;
  walk(module, [&](const Node& node) {
    if (node.operands.empty() || node.operands[0] != global.pointer) return;
    const Type* run = run_type_of(node);
    holds &= run != nullptr ? run->size % widest_access == 0 : is_subgroup_matrix_op(node.op);
  });
  return holds;
}

}  // namespace

Globals::Globals(Module& module, const emit::SpirvOptions& options, Code& code, Memory& memory,
                 emit::SpirvModule& result)
    : module_(module), options_(options), code_(code), memory_(memory) {
  find_uses();
  if (options.arguments == emit::SpirvArguments::addresses) {
    lay_out_block(result);
  } else {
    number_descriptors();
    join_immediates();
  }
  for (const Global& global : module.globals) {
    Variable& variable = variables_[global.pointer];
    if (!global.is_binding()) {
      declare_unshared(global);
      continue;
    }
    if (variable.place.type == nullptr) declare_descriptor(global);
    result.arguments.push_back(variable.argument);
    // Vulkan lets push constants be indexed only by values that all invocations share.
    if (variable.is_indexed && variable.place.storage == spv::StorageClassPushConstant) {
      variable.original = variable.place;
      const Id copy =
          code.encoder.variable(spv::StorageClassPrivate, code.types.plain(*global.type()));
      variable.place = {
          .type = global.type(), .storage = spv::StorageClassPrivate, .variable = copy};
    }
  }
}

void Globals::find_uses() {
  walk(module_, [&](const Node& node) {
    orders_storage_ |=
        node.op == Op::storage_barrier ||
        (ordering_of(node) != Ordering::relaxed && node.operands[0]->type->space == Space::storage);
    if (node.op != Op::element && !accesses_memory(node.op)) return;
    const Node* root = root_of(node.operands[0]);
    if (root->op != Op::global) return;
    Variable& variable = variables_[root];
    variable.is_written |= writes_memory(node.op);
    if (const Type* run = run_type_of(node)) {
      variable.align = std::max(variable.align, run->size & (~run->size + 1));
      variable.is_indexed = true;
    }
    variable.is_indexed |= node.op == Op::element && !node.operands[1]->is_constant();
  });
}

void Globals::declare_unshared(const Global& global) {
  TypeTable& types = code_.types;
  Place& place = variables_[global.pointer].place;
  place.type = global.type();
  Id initializer = 0;
  if (global.space() == Space::workgroup) {
    place.storage = spv::StorageClassWorkgroup;
    if (moves_in_wide_words(module_, global)) {
      place.type = module_.types.array(module_.types.vector(Scalar::u32, 4),
                                       place.type->size / widest_access);
    }
  } else {
    place.storage = spv::StorageClassPrivate;
    initializer = global.initializer != nullptr ? types.constant(*global.initializer)
                                                : types.zero(*place.type);
  }
  place.variable = code_.encoder.variable(place.storage, types.plain(*place.type), initializer);
  code_.encoder.name(place.variable, global.pointer->name);
}

Id Globals::words_block(spv::StorageClass storage, std::uint64_t bytes) {
  const Type* word = module_.types.vector(Scalar::u32, storage == spv::StorageClassUniform ? 4 : 1);
  const Type* words = module_.types.array(word, round_up(bytes, word->size) / word->size);
  return code_.types.block_of(*words);
}

Id Globals::declare_words(spv::StorageClass storage, std::uint64_t bytes) {
  return code_.encoder.variable(storage, words_block(storage, bytes));
}

void Globals::lay_out_block(emit::SpirvModule& result) {
  using enum emit::SpirvNeed::Kind;
  std::vector<const Global*> bindings;
  std::vector<emit::SpirvNeed> needs;
  for (const Global& global : module_.globals) {
    if (!global.is_binding()) continue;
    const std::size_t number = bindings.size();
    const bool is_grid = options_.split_grid && &global == &module_.globals.back();
    const bool in_buffer = number < options_.in_buffer.size() && options_.in_buffer[number];
    const bool by_value = global.space() != Space::storage && (is_grid || !in_buffer);
    const Type& type = *global.type();
    needs.push_back(global.space() == Space::handle
                        ? emit::SpirvNeed{handle}
                        : emit::SpirvNeed{by_value ? value : address, type.size, type.align,
                                          ends_in_runtime_array(type)});
    bindings.push_back(&global);
  }
  const emit::SpirvBlock block =
      options_.block ? *options_.block
                     : emit::lay_out_block(needs, options_.long_arrays, module_.entry().name);
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    variables_[bindings[i]->pointer].argument = block.arguments.at(i);
  }
  std::erase_if(bindings, [](const Global* global) { return global->space() == Space::handle; });
  result.block_size = block.size;
  result.block_in_memory = block_in_memory_ = result.block_size > options_.max_push_constant_bytes;
  if (bindings.empty()) return;

  code_.encoder.require(spv::CapabilityPhysicalStorageBufferAddresses);
  push_constants_ = declare_words(spv::StorageClassPushConstant,
                                  block_in_memory_ ? address_bytes : result.block_size);
  code_.encoder.name(push_constants_, "arguments");
  for (const Global* global : bindings) {
    Variable& variable = variables_[global->pointer];
    if (variable.argument.by_value && !block_in_memory_) {
      variable.place = in_block(*global->type(), variable.argument.offset);
      continue;
    }
    const bool may_change = variable.is_written || options_.aliased;
    variable.place = {.form = Form::address,
                      .type = global->type(),
                      .storage = spv::StorageClassPhysicalStorageBuffer,
                      .align = std::max(variable.align, global->type()->align),
                      .is_constant = !may_change,
                      .is_coherent = may_change && orders_storage_};
  }
}

Place Globals::in_block(const Type& type, std::uint64_t offset) {
  Place place{.form = Form::words,
              .type = &type,
              .storage = spv::StorageClassPushConstant,
              .variable = push_constants_,
              .offset = offset};
  if (!block_in_memory_) return place;
  place.type = module_.types.scalar(Scalar::u64);
  place.offset = 0;
  return {.form = Form::address,
          .type = &type,
          .storage = spv::StorageClassPhysicalStorageBuffer,
          .start = memory_.load(place),
          .offset = offset,
          .align = widest_access,
          .is_constant = true};
}

// An entry point has one block of push constants, so several immediates lie in it as members would.
void Globals::join_immediates() {
  std::vector<const Node*> immediates;
  std::vector<Member> members;
  for (const Global& global : module_.globals) {
    if (global.space() != Space::immediate) continue;
    immediates.push_back(global.pointer);
    members.push_back({.type = global.type()});
  }
  if (immediates.size() < 2) return;
  const Type& all = *module_.types.structure("immediates", std::move(members));
  push_constants_ = declare_words(spv::StorageClassPushConstant, all.size);
  code_.encoder.name(push_constants_, all.name);
  for (std::size_t i = 0; i < immediates.size(); ++i) {
    variables_[immediates[i]].place = in_block(*all.part(i), all.offset_of(i));
  }
}

void Globals::initialize() {
  for (const Global& global : module_.globals) {
    const Variable& variable = variables_[global.pointer];
    if (variable.original.type == nullptr) continue;
    memory_.store(variable.place, memory_.load(variable.original));
  }
}

Place Globals::place_of(const Node& global) {
  const Variable& variable = variables_.at(&global);
  Place place = variable.place;
  if (place.form != Form::address) return place;
  if (variable.argument.by_value) return in_block(*place.type, variable.argument.offset);
  place.start =
      memory_.load(in_block(*module_.types.scalar(Scalar::u64), variable.argument.offset));
  return place;
}

Id Globals::length_of(const Node& global, const Place& array, Scalar type) {
  const Variable& variable = variables_.at(&global);
  const Place& place = variable.place;
  if (place.form == Form::typed) {
    Id block = place.variable;
    if (global.type->element->is(Type::Kind::binding_array)) {
      block = code_.value(spv::OpAccessChain, code_.encoder.pointer(place.storage, variable.block),
                          {block, array.path[0]});
      if (array.varies) code_.encoder.decorate(block, spv::DecorationNonUniform);
    }
    const auto last =
        static_cast<std::uint32_t>(place.type->is_runtime_array() ? 0 : place.type->count - 1);
    const Id length = code_.value(spv::OpArrayLength, Scalar::u32, {block, last});
    return code_.resize(length, Scalar::u32, type);
  }
  const Scalar given = options_.long_arrays ? Scalar::u64 : Scalar::u32;
  Id length = memory_.load(in_block(*module_.types.scalar(given), variable.argument.length_offset));
  if (given == Scalar::u64 && type == Scalar::u32) {
    length = code_.glsl(GLSLstd450UMin, code_.types.scalar(given),
                        {length, code_.types.constant(given, 0xffffffff)});
  }
  return code_.resize(length, given, type);
}

}  // namespace weft::spirv
