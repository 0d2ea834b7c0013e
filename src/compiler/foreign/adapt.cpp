#include "compiler/foreign/adapt.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "compiler/foreign/bindings.hpp"
#include "compiler/foreign/reflect.hpp"

namespace weft::foreign {
namespace {

constexpr std::uint32_t version_1_4 = 0x10400, version_1_5 = 0x10500;

bool is_access_chain(const Instruction& instruction) {
  return instruction.op == spv::OpAccessChain || instruction.op == spv::OpInBoundsAccessChain;
}

void decorate(Binary& binary, Words operands) {
  binary.annotations.push_back({.op = spv::OpDecorate, .operands = std::move(operands)});
}

void drop_capabilities(Binary& binary, std::initializer_list<std::uint32_t> dropped) {
  std::erase_if(binary.preamble, [&](const Instruction& one) {
    return one.op == spv::OpCapability && std::ranges::count(dropped, one.operands[0]) > 0;
  });
}

/// Puts instructions before one place in the code.
struct Cursor {
  Binary& binary;
  Instructions::iterator place;

  Id operator()(spv::Op op, Id type, Words operands) const {
    return binary.code.insert(place, {op, type, binary.new_id(), std::move(operands)})->result;
  }
};

// Vulkan 1.2 takes a workgroup's size as literals only.
void spell_out_workgroup_size(Binary& binary) {
  for (Instruction& mode : binary.preamble) {
    if (mode.op != spv::OpExecutionModeId || mode.operands[1] != spv::ExecutionModeLocalSizeId) {
      continue;
    }
    mode.op = spv::OpExecutionMode;
    mode.operands[1] = spv::ExecutionModeLocalSize;
    for (std::uint32_t& size : std::span(mode.operands).subspan(2)) size = binary.value_of(size);
  }
}

/// For each descriptor variable that the kernel takes, the number of its binding.
std::unordered_map<Id, std::uint32_t> renumber(Binary& binary, const Reflection& reflection,
                                               std::span<const std::size_t> given) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> by_place;
  for (std::uint32_t index = 0; index < reflection.bindings.size(); ++index) {
    const BindingInfo& info = reflection.bindings[index];
    if (info.binding) by_place[{*info.group, *info.binding}] = index;
  }
  std::unordered_map<Id, std::uint32_t> numbers;
  for (const Instruction& global : binary.globals) {
    if (!is_descriptor(global)) continue;
    const auto found =
        by_place.find({binary.decoration(global.result, spv::DecorationDescriptorSet).value_or(0),
                       binary.decoration(global.result, spv::DecorationBinding).value_or(0)});
    if (found != by_place.end()) numbers[global.result] = found->second;
  }
  for (Instruction& annotation : binary.annotations) {
    Words& words = annotation.operands;
    if (annotation.op != spv::OpDecorate || !numbers.contains(words[0])) continue;
    if (words[1] == spv::DecorationDescriptorSet) words[2] = 0;
    if (words[1] == spv::DecorationBinding) {
      words[2] = given.empty() ? numbers[words[0]] : given[numbers[words[0]]];
    }
  }
  return numbers;
}

/// Gives each table its size and the spare element, and returns the sizes.
std::unordered_map<Id, std::uint32_t> resize_tables(
    Binary& binary, const Reflection& reflection,
    const std::unordered_map<Id, std::uint32_t>& numbers) {
  std::vector<Instructions::iterator> tables;
  for (auto place = binary.globals.begin(); place != binary.globals.end(); ++place) {
    if (!is_descriptor(*place)) continue;
    const spv::Op op = binary.target_of(*place).op;
    if (op == spv::OpTypeArray || op == spv::OpTypeRuntimeArray) tables.push_back(place);
  }
  std::unordered_map<Id, std::uint32_t> sizes;
  for (const Instructions::iterator table : tables) {
    const auto number = numbers.find(table->result);
    const std::uint32_t size =
        number == numbers.end() ? 0 : reflection.bindings[number->second].array_count.value_or(0);
    const Id element = binary.target_of(*table).operands[0];
    const Id array = binary.add(spv::OpTypeArray, 0, {element, binary.u32(size + 1)});
    table->type = binary.add(spv::OpTypePointer, 0, {table->operands[0], array});
    binary.globals.splice(binary.globals.end(), binary.globals, table);
    sizes[table->result] = size;
  }
  drop_capabilities(binary, {spv::CapabilityRuntimeDescriptorArray});
  return sizes;
}

void clamp_table_indices(Binary& binary, const std::unordered_map<Id, std::uint32_t>& sizes) {
  for (auto place = binary.code.begin(); place != binary.code.end(); ++place) {
    if (!is_access_chain(*place) || !sizes.contains(place->operands[0])) continue;
    if (place->operands.size() < 2) binary.unsupported("pointers to a whole table");
    const std::uint32_t size = sizes.at(place->operands[0]);
    Id& index = place->operands[1];
    const Instruction& given = binary[index];
    if (given.op == spv::OpConstant || given.op == spv::OpConstantNull) {
      index = binary.u32(std::min<std::uint64_t>(binary.value_of(index), size));
      continue;
    }
    const Cursor add{binary, place};
    const std::uint32_t bits = binary[given.type].operands.at(0);
    const Id type = bits < 32 ? binary.u32_type() : given.type;
    const Id wide = bits < 32 ? add(spv::OpUConvert, type, {index}) : index;
    const Id end =
        binary.find_or_add(spv::OpConstant, type, bits > 32 ? Words{size, 0} : Words{size});
    const Id truth = binary.find_or_add(spv::OpTypeBool, 0, {});
    index = add(spv::OpSelect, type, {add(spv::OpULessThan, truth, {wide, end}), wide, end});
    if (binary.decoration(given.result, spv::DecorationNonUniform)) {
      decorate(binary, {index, spv::DecorationNonUniform});
    }
  }
}

void drop_non_uniform(Binary& binary) {
  drop_capabilities(binary, {spv::CapabilityShaderNonUniform,
                             spv::CapabilityStorageBufferArrayNonUniformIndexing});
  std::erase_if(binary.annotations, [](const Instruction& one) {
    return one.op == spv::OpDecorate && one.operands[1] == spv::DecorationNonUniform;
  });
}

Id add_grid_block(Binary& binary, Id triple, std::uint32_t number) {
  const Id block = binary.add(spv::OpTypeStruct, 0, {triple, triple});
  const Id pointer = binary.add(spv::OpTypePointer, 0, {spv::StorageClassUniform, block});
  const Id variable = binary.add(spv::OpVariable, pointer, {spv::StorageClassUniform});
  decorate(binary, {block, spv::DecorationBlock});
  decorate(binary, {variable, spv::DecorationDescriptorSet, 0});
  decorate(binary, {variable, spv::DecorationBinding, number});
  for (const std::uint32_t member : {0U, 1U}) {
    binary.annotations.push_back({.op = spv::OpMemberDecorate,
                                  .operands = {block, member, spv::DecorationOffset, 12 * member}});
  }
  for (Instruction& entry : binary.preamble) {
    if (entry.op == spv::OpEntryPoint && binary.version >= version_1_4) {
      entry.operands.push_back(variable);
    }
  }
  return variable;
}

// Each load of a built-in value that tells the place in the grid is followed by its correction.
void offset_grid(Binary& binary, const Reflection& reflection) {
  const Id u32 = binary.u32_type(), triple = binary.find_or_add(spv::OpTypeVector, 0, {u32, 3});
  const Id block = add_grid_block(binary, triple, reflection.bindings.size());
  const Id pointer = binary.add(spv::OpTypePointer, 0, {spv::StorageClassUniform, triple});
  const auto [x, y, z] = reflection.workgroup_size;
  const Id size =
      binary.add(spv::OpConstantComposite, triple, {binary.u32(x), binary.u32(y), binary.u32(z)});
  std::unordered_map<Id, std::pair<std::uint32_t, Id>> inputs;  // The built-in and the component.
  for (const Instruction& global : binary.globals) {
    const auto which = binary.decoration(global.result, spv::DecorationBuiltIn);
    if (which == spv::BuiltInWorkgroupId || which == spv::BuiltInGlobalInvocationId ||
        which == spv::BuiltInNumWorkgroups) {
      inputs[global.result] = {*which, 0};
    }
  }
  for (auto place = binary.code.begin(); place != binary.code.end(); ++place) {
    const auto is_input = [&](std::size_t at) { return inputs.contains(place->operands[at]); };
    if (std::ranges::none_of(place->ids, is_input)) continue;
    const bool is_simple =
        place->op == spv::OpLoad || (is_access_chain(*place) && place->operands.size() == 2);
    if (!is_simple) binary.unsupported("this use of a built-in in a grid that must be split");
    const auto [which, component] = inputs.at(place->operands[0]);
    if (place->op != spv::OpLoad) {
      inputs[place->result] = {which, place->operands[1]};
      continue;
    }
    const Cursor add{binary, place};
    const bool is_count = which == spv::BuiltInNumWorkgroups;
    const Id member = add(spv::OpAccessChain, pointer, {block, binary.u32(is_count ? 1 : 0)});
    Id more = add(spv::OpLoad, triple, {member});
    if (which == spv::BuiltInGlobalInvocationId) more = add(spv::OpIMul, triple, {more, size});
    if (component != 0) more = add(spv::OpVectorExtractDynamic, u32, {more, component});
    const Id base = is_count ? binary.find_or_add(spv::OpConstantNull, place->type, {})
                             : add(spv::OpLoad, place->type, place->operands);
    *place = {spv::OpIAdd, place->type, place->result, {base, more}};
  }
}

}  // namespace

Adapted adapt(const Words& words, const std::string& file, const Reflection& reflection,
              const Adaptation& adaptation) {
  Binary binary(words, file);
  const bool is_newer = binary.version > version_1_5;
  if (is_newer) binary.version = version_1_5;
  for (const Instruction& global : binary.globals) {
    if (global.op == spv::OpVariable && global.operands[0] == spv::StorageClassWorkgroup &&
        global.operands.size() > 1) {
      binary.unsupported("initializers of shared variables");
    }
  }
  spell_out_workgroup_size(binary);
  const auto tables =
      resize_tables(binary, reflection, renumber(binary, reflection, adaptation.numbers));
  clamp_table_indices(binary, tables);
  if (adaptation.drops_non_uniform) drop_non_uniform(binary);
  if (adaptation.split_grid) offset_grid(binary, reflection);
  Adapted adapted{binary.words()};
  if (is_newer || adaptation.split_grid || !tables.empty()) validate(adapted.words, file, 2);
  for (const Instruction& one : binary.preamble) {
    if (one.op == spv::OpCapability) adapted.capabilities.push_back(one.operands[0]);
  }
  return adapted;
}

Words with_float_controls(const Words& words, const emit::SpirvOptions& options) {
  Binary binary(words, "a precompiled kernel");
  const auto entry = std::ranges::find(binary.preamble, spv::OpEntryPoint, &Instruction::op);
  const auto control = [&](const emit::SpirvFloatWidths& widths, std::uint32_t capability,
                           std::uint32_t mode) {
    for (const Instruction& type : binary.globals) {
      const std::uint32_t bits = type.op == spv::OpTypeFloat ? type.operands[0] : 0;
      if (!(bits == 16 ? widths.f16 : bits == 32 ? widths.f32 : bits == 64 && widths.f64)) continue;
      drop_capabilities(binary, {capability});
      binary.preamble.push_front({.op = spv::OpCapability, .operands = {capability}});
      binary.preamble.insert(std::next(entry), {.op = spv::OpExecutionMode,
                                                .operands = {entry->operands[1], mode, bits}});
    }
  };
  control(options.preserves_specials, spv::CapabilitySignedZeroInfNanPreserve,
          spv::ExecutionModeSignedZeroInfNanPreserve);
  control(options.preserves_subnormals, spv::CapabilityDenormPreserve,
          spv::ExecutionModeDenormPreserve);
  control(options.rounds_to_nearest, spv::CapabilityRoundingModeRTE,
          spv::ExecutionModeRoundingModeRTE);
  return binary.words();
}

}  // namespace weft::foreign
