#include "compiler/emit/spirv/stage.hpp"

#include <algorithm>
#include <string_view>

#include "compiler/ir/scalar_ops.hpp"

namespace weft::spirv {

using namespace ir;

namespace {

spv::BuiltIn builtin_for(BuiltinValue value) {
  switch (value) {
    case BuiltinValue::local_invocation_id: return spv::BuiltInLocalInvocationId;
    case BuiltinValue::local_invocation_index: return spv::BuiltInLocalInvocationIndex;
    case BuiltinValue::global_invocation_id: return spv::BuiltInGlobalInvocationId;
    case BuiltinValue::workgroup_id: return spv::BuiltInWorkgroupId;
    case BuiltinValue::num_workgroups: return spv::BuiltInNumWorkgroups;
    case BuiltinValue::subgroup_invocation_id: return spv::BuiltInSubgroupLocalInvocationId;
    case BuiltinValue::subgroup_size: return spv::BuiltInSubgroupSize;
    case BuiltinValue::subgroup_id: return spv::BuiltInSubgroupId;
    default: return spv::BuiltInNumSubgroups;
  }
}

struct Builtin {
  std::string_view name;
  spv::BuiltIn decoration;
  spv::Capability capability = spv::CapabilityShader;
};

constexpr Builtin stage_builtins[] = {
    {"vertex_index", spv::BuiltInVertexIndex},
    {"instance_index", spv::BuiltInInstanceIndex},
    {"clip_distances", spv::BuiltInClipDistance, spv::CapabilityClipDistance},
    {"position", spv::BuiltInPosition},
    {"front_facing", spv::BuiltInFrontFacing},
    {"frag_depth", spv::BuiltInFragDepth},
    {"primitive_index", spv::BuiltInPrimitiveId, spv::CapabilityGeometry},
    {"sample_index", spv::BuiltInSampleId, spv::CapabilitySampleRateShading},
    {"sample_mask", spv::BuiltInSampleMask},
    {"subgroup_invocation_id", spv::BuiltInSubgroupLocalInvocationId,
     spv::CapabilityGroupNonUniform},
    {"subgroup_size", spv::BuiltInSubgroupSize, spv::CapabilityGroupNonUniform},
};

// The type that Vulkan sees. An f16 travels as an f32, since many devices cannot pass it on.
const Type& passed_type(Types& types, const StageVariable& variable) {
  const Scalar scalar =
      variable.scalar == DType::f16 ? Scalar::f32 : static_cast<Scalar>(variable.scalar);
  const bool is_array = variable.builtin == "clip_distances" || variable.builtin == "sample_mask";
  return is_array ? *types.array(types.scalar(scalar), variable.components)
                  : *types.vector(scalar, variable.components);
}

}  // namespace

Stage::Stage(Module& module, Code& code) : module_(module), code_(code) {
  const auto& [x, y, z] = module.workgroup_size;
  if (module.stage == ShaderStage::compute)
    code.encoder.mode(spv::ExecutionModeLocalSize, {x, y, z});
  if (module.stage == ShaderStage::fragment) code.encoder.mode(spv::ExecutionModeOriginUpperLeft);
  for (const StageVariable& input : module.inputs) {
    inputs_.push_back(declare(input, spv::StorageClassInput));
  }
  for (const StageVariable& output : module.outputs) {
    outputs_.push_back(declare(output, spv::StorageClassOutput));
  }
}

spv::ExecutionModel Stage::model() const {
  if (module_.stage == ShaderStage::compute) return spv::ExecutionModelGLCompute;
  return module_.stage == ShaderStage::vertex ? spv::ExecutionModelVertex
                                              : spv::ExecutionModelFragment;
}

Id Stage::declare(const StageVariable& variable, spv::StorageClass storage) {
  Encoder& encoder = code_.encoder;
  const Id id = encoder.variable(storage, code_.types.plain(passed_type(module_.types, variable)));
  encoder.name(id, variable.name);
  const bool is_input = storage == spv::StorageClassInput;
  if (variable.location) {
    place(id, variable, is_input == (module_.stage == ShaderStage::fragment));
    return id;
  }
  const Builtin& builtin = *std::ranges::find(stage_builtins, variable.builtin, &Builtin::name);
  const bool is_coordinate = is_input && builtin.decoration == spv::BuiltInPosition;
  encoder.decorate(id, spv::DecorationBuiltIn,
                   {is_coordinate ? spv::BuiltInFragCoord : builtin.decoration});
  encoder.require(builtin.capability);
  if (variable.invariant && !is_input) encoder.decorate(id, spv::DecorationInvariant);
  if (is_input && module_.stage == ShaderStage::fragment && variable.scalar == DType::u32) {
    encoder.decorate(id, spv::DecorationFlat);
  }
  if (builtin.decoration == spv::BuiltInFragDepth) encoder.mode(spv::ExecutionModeDepthReplacing);
  return id;
}

void Stage::place(Id id, const StageVariable& variable, bool is_interpolated) {
  Encoder& encoder = code_.encoder;
  encoder.decorate(id, spv::DecorationLocation, {*variable.location});
  if (variable.blend_source) encoder.decorate(id, spv::DecorationIndex, {*variable.blend_source});
  if (!is_interpolated) return;
  if (variable.interpolation != Interpolation::perspective) {
    const bool is_flat = variable.interpolation == Interpolation::flat;
    encoder.decorate(id, is_flat ? spv::DecorationFlat : spv::DecorationNoPerspective);
  }
  if (variable.sampling == InterpolationSampling::centroid) {
    encoder.decorate(id, spv::DecorationCentroid);
  } else if (variable.sampling == InterpolationSampling::sample) {
    encoder.decorate(id, spv::DecorationSample);
    encoder.require(spv::CapabilitySampleRateShading);
  }
}

// WGSL's points are one pixel wide, and Vulkan's are as wide as the vertex shader says.
void Stage::initialize() {
  if (module_.stage != ShaderStage::vertex) return;
  const Id size = code_.encoder.variable(spv::StorageClassOutput, code_.types.scalar(Scalar::f32));
  code_.encoder.decorate(size, spv::DecorationBuiltIn, {spv::BuiltInPointSize});
  code_.statement(spv::OpStore,
                  {size, code_.types.constant(Scalar::f32, encode_real(Scalar::f32, 1))});
}

Id Stage::write(const Node& node, const Words& operands) {
  if (node.op == Op::stage_input) return read_input(node);
  if (node.op == Op::stage_output) {
    write_output(node, operands[0]);
  } else {
    // OpKill would leave the quad's other fragments without derivatives.
    code_.encoder.require("SPV_EXT_demote_to_helper_invocation");
    code_.encoder.require(spv::CapabilityDemoteToHelperInvocationEXT);
    code_.statement(spv::OpDemoteToHelperInvocationEXT, {});
  }
  return 0;
}

Id Stage::read_input(const Node& node) {
  const Type& passed = passed_type(module_.types, module_.inputs[node.literals[0]]);
  const Id value = code_.value(spv::OpLoad, code_.types.plain(passed), {inputs_[node.literals[0]]});
  if (&passed == node.type) return value;
  const Id type = code_.types.plain(*node.type);
  return passed.is(Type::Kind::array) ? code_.value(spv::OpCompositeExtract, type, {value, 0})
                                      : code_.value(spv::OpFConvert, type, {value});
}

void Stage::write_output(const Node& node, Id value) {
  const Type& passed = passed_type(module_.types, module_.outputs[node.literals[0]]);
  if (&passed != node.operands[0]->type) {
    value = code_.value(passed.is(Type::Kind::array) ? spv::OpCompositeConstruct : spv::OpFConvert,
                        code_.types.plain(passed), {value});
  }
  code_.statement(spv::OpStore, {outputs_[node.literals[0]], value});
}

Id Stage::read_builtin(const Node& node) {
  const auto value = static_cast<BuiltinValue>(node.literals[0]);
  const spv::BuiltIn builtin = builtin_for(value);
  const Id type = code_.types.plain(*node.type);
  Id& variable = builtins_[builtin];
  if (variable == 0) {
    variable = code_.encoder.variable(spv::StorageClassInput, type);
    code_.encoder.name(variable, name_of(value));
    code_.encoder.decorate(variable, spv::DecorationBuiltIn, {builtin});
    if (value >= BuiltinValue::subgroup_invocation_id && value <= BuiltinValue::num_subgroups) {
      code_.encoder.require(spv::CapabilityGroupNonUniform);
    }
  }
  return code_.value(spv::OpLoad, type, {variable});
}

}  // namespace weft::spirv
