#include "compiler/foreign/reflect.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/format.hpp"
#include "compiler/foreign/bindings.hpp"

namespace weft::foreign {
namespace {

// Whatever else is done with a pointer, such as passing it to a function, counts as both.
Use use_of(const Instruction& instruction, std::size_t operand) {
  switch (instruction.op) {
    case spv::OpArrayLength: return {};
    case spv::OpLoad:
    case spv::OpAtomicLoad: return {.reads = true};
    case spv::OpStore:
    case spv::OpAtomicStore: return {.reads = operand != 0, .writes = true};
    case spv::OpCopyMemory: return {.reads = operand != 0, .writes = operand == 0};
    default: return {.reads = true, .writes = true};
  }
}

bool extends_pointer(spv::Op op) {
  return op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain ||
         op == spv::OpPtrAccessChain || op == spv::OpCopyObject;
}

/// What the entry point and its callees do with each global variable that they mention.
Uses find_uses(const Binary& binary, Id entry) {
  std::unordered_map<Id, Id> roots;
  for (const Instruction& global : binary.globals) {
    if (global.op == spv::OpVariable) roots[global.result] = global.result;
  }
  std::unordered_map<Id, Instructions::const_iterator> functions;
  for (auto place = binary.code.begin(); place != binary.code.end(); ++place) {
    if (place->op == spv::OpFunction) functions[place->result] = place;
  }
  Uses uses;
  for (std::vector<Id> pending = {entry}; !pending.empty();) {
    const auto function = functions.extract(pending.back());
    pending.pop_back();
    if (function.empty()) continue;
    for (auto place = function.mapped(); place->op != spv::OpFunctionEnd; ++place) {
      if (place->op == spv::OpFunctionCall) pending.push_back(place->operands[0]);
      for (const std::size_t operand : place->ids) {
        const auto found = roots.find(place->operands[operand]);
        if (found == roots.end()) continue;
        const Id root = found->second;
        Use& use = uses[root];
        if (operand == 0 && extends_pointer(place->op)) {
          roots[place->result] = root;
          continue;
        }
        const Use more = use_of(*place, operand);
        use = {use.reads || more.reads, use.writes || more.writes};
      }
    }
  }
  return uses;
}

Features features_of(const Binary& binary) {
  Features features;
  for (const Instruction& instruction : binary.preamble) {
    if (instruction.op != spv::OpCapability) continue;
    const std::uint32_t capability = instruction.operands[0];
    features.f16 |= capability == spv::CapabilityFloat16;
    features.f64 |= capability == spv::CapabilityFloat64;
    features.int8 |= capability == spv::CapabilityInt8;
    features.int16 |= capability == spv::CapabilityInt16;
    features.int64 |= capability == spv::CapabilityInt64;
    features.atomic_int64 |= capability == spv::CapabilityInt64Atomics;
    features.atomic_f32 |= capability == spv::CapabilityAtomicFloat32AddEXT;
    features.atomic_f64 |= capability == spv::CapabilityAtomicFloat64AddEXT;
    features.subgroups |= capability >= spv::CapabilityGroupNonUniform &&
                          capability <= spv::CapabilityGroupNonUniformQuad;
  }
  return features;
}

StageVariable stage_variable(const Binary& binary, const Instruction& variable) {
  const auto has = [&](spv::Decoration which) {
    return binary.decoration(variable.result, which).has_value();
  };
  const Instruction* type = &binary.target_of(variable);
  StageVariable result{.name = binary.name_of(variable.result),
                       .location = binary.decoration(variable.result, spv::DecorationLocation),
                       .blend_source = binary.decoration(variable.result, spv::DecorationIndex),
                       .invariant = has(spv::DecorationInvariant)};
  if (has(spv::DecorationNoPerspective)) result.interpolation = Interpolation::linear;
  if (has(spv::DecorationFlat)) result.interpolation = Interpolation::flat;
  if (has(spv::DecorationCentroid)) result.sampling = InterpolationSampling::centroid;
  if (has(spv::DecorationSample)) result.sampling = InterpolationSampling::sample;
  if (type->op == spv::OpTypeVector) {
    result.components = type->operands[1];
    type = &binary[type->operands[0]];
  }
  if (type->op != spv::OpTypeInt && type->op != spv::OpTypeFloat) {
    result.components = 0;  // A matrix, array or block, which takes several locations.
    return result;
  }
  result.scalar = scalar_of(binary, *type);
  result.type = name_of(result.scalar);
  if (result.components > 1) result.type = formatted("vec{}<{}>", result.components, result.type);
  return result;
}

std::array<std::uint32_t, 3> workgroup_size_of(const Binary& binary, const Instruction& entry) {
  std::array<std::uint32_t, 3> size{};
  const auto take = [&](std::span<const std::uint32_t> words, bool are_ids) {
    for (std::size_t axis = 0; axis < std::min(size.size(), words.size()); ++axis) {
      size[axis] =
          are_ids ? std::min<std::uint64_t>(binary.value_of(words[axis]), ~0U) : words[axis];
    }
  };
  for (const Instruction& mode : binary.preamble) {
    const bool are_ids = mode.op == spv::OpExecutionModeId;
    if ((mode.op == spv::OpExecutionMode || are_ids) && mode.operands[0] == entry.operands[1] &&
        mode.operands[1] ==
            (are_ids ? spv::ExecutionModeLocalSizeId : spv::ExecutionModeLocalSize)) {
      take(std::span(mode.operands).subspan(2), are_ids);
    }
  }
  for (const Instruction& constant : binary.globals) {
    if (constant.op != spv::OpVariable &&
        binary.decoration(constant.result, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) {
      size = {};
      take(constant.operands, true);
    }
  }
  if (std::ranges::count(size, 0) == 0) return size;
  fail(ErrorCode::invalid_source, "'{}': the workgroup size of '{}' is {} by {} by {}", binary.file,
       entry.text(2), size[0], size[1], size[2]);
}

}  // namespace

const Instruction& find_entry(const Binary& binary, std::string_view name) {
  std::vector<const Instruction*> all, kernels;
  std::string names;
  for (const Instruction& entry : binary.preamble) {
    if (entry.op != spv::OpEntryPoint) continue;
    names += (names.empty() ? "" : ", ") + entry.text(2);
    if (!name.empty() && entry.text(2) != name) continue;
    all.push_back(&entry);
    if (entry.operands[0] == spv::ExecutionModelGLCompute) kernels.push_back(&entry);
  }
  if (kernels.size() == 1) return *kernels[0];
  if (all.size() == 1 || (!all.empty() && !name.empty())) return *all[0];
  if (name.empty()) {
    fail(ErrorCode::invalid_argument, "{} has several entry points; name one of {}", binary.file,
         names);
  }
  fail(ErrorCode::invalid_argument, "{} has no entry point '{}'; it has {}", binary.file, name,
       names);
}

ShaderStage stage_of(const Binary& binary, const Instruction& entry) {
  switch (entry.operands[0]) {
    case spv::ExecutionModelGLCompute: return ShaderStage::compute;
    case spv::ExecutionModelVertex: return ShaderStage::vertex;
    case spv::ExecutionModelFragment: return ShaderStage::fragment;
    default: binary.unsupported(formatted("the stage of '{}'", entry.text(2)));
  }
}

Reflection reflect(const Binary& binary, const Instruction& entry) {
  Reflection reflection{
      .entry = entry.text(2), .features = features_of(binary), .stage = stage_of(binary, entry)};
  const bool is_kernel = reflection.stage == ShaderStage::compute;
  if (is_kernel) reflection.workgroup_size = workgroup_size_of(binary, entry);
  const Uses uses = find_uses(binary, entry.operands[1]);
  std::unordered_set<Id> interface;
  for (const std::size_t operand : entry.ids) interface.insert(entry.operands[operand]);
  Layouts layouts(binary);
  for (const Instruction& variable : binary.globals) {
    if (variable.op != spv::OpVariable) continue;
    const std::uint32_t space = variable.operands[0];
    if (space == spv::StorageClassWorkgroup && uses.contains(variable.result)) {
      reflection.workgroup_bytes += layouts.least_size(binary.target_of(variable).result);
    } else if (!is_kernel && interface.contains(variable.result) &&
               binary.decoration(variable.result, spv::DecorationLocation)) {
      (space == spv::StorageClassInput ? reflection.inputs : reflection.outputs)
          .push_back(stage_variable(binary, variable));
    }
  }
  reflect_bindings(binary, uses, layouts, reflection);
  return reflection;
}

}  // namespace weft::foreign
