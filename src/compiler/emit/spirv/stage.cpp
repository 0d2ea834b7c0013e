#include "compiler/emit/spirv/stage.hpp"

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

}  // namespace

Stage::Stage(const Module& module, Code& code) : code_(code) {
  const auto& [x, y, z] = module.workgroup_size;
  code.encoder.mode(spv::ExecutionModeLocalSize, {x, y, z});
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
