#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

using ir::Scalar;

// Variables must open the first block, so they go straight to the module and the body follows.
Words Code::begin_function(Id id, Id result, const Words& parameter_types) {
  Words signature{result};
  signature.insert(signature.end(), parameter_types.begin(), parameter_types.end());
  append(encoder.functions, spv::OpFunction,
         {result, id, spv::FunctionControlMaskNone, encoder.type(spv::OpTypeFunction, signature)});
  Words parameters;
  for (const Id type : parameter_types) {
    parameters.push_back(encoder.new_id());
    append(encoder.functions, spv::OpFunctionParameter, {type, parameters.back()});
  }
  block_ = encoder.new_id();
  append(encoder.functions, spv::OpLabel, {block_});
  return parameters;
}

void Code::end_function() {
  append(body_, spv::OpFunctionEnd);
  encoder.functions.insert(encoder.functions.end(), body_.begin(), body_.end());
  body_.clear();
}

Id Code::value(spv::Op op, Id type, Operands operands) {
  const Id id = encoder.new_id();
  append(body_, op, {type, id}, operands);
  return id;
}

Id Code::glsl(GLSLstd450 function, Id type, Operands operands) {
  const Id id = encoder.new_id();
  append(body_, spv::OpExtInst, {type, id, Encoder::glsl, function}, operands);
  return id;
}

Id Code::variable(Id type) {
  const Id id = encoder.new_id();
  append(encoder.functions, spv::OpVariable,
         {encoder.pointer(spv::StorageClassFunction, type), id, spv::StorageClassFunction});
  return id;
}

Id Code::resize(Id integer, Scalar from, Scalar to) {
  const Scalar resized = ir::integer_of(bit_width(to), is_signed(from));
  if (resized != from) {
    integer = value(is_signed(from) ? spv::OpSConvert : spv::OpUConvert, resized, {integer});
  }
  return resized == to ? integer : value(spv::OpBitcast, to, {integer});
}

void Code::begin_block(Id label) {
  append(body_, spv::OpLabel, {label});
  block_ = label;
}

void Code::end_block(spv::Op op, Operands operands) {
  append(body_, op, operands);
  block_ = 0;
}

Id Code::guarded(Id condition, const ir::Type& type, const std::function<Id()>& body) {
  const Id before = block_;
  const Id inside = encoder.new_id();
  const Id after = encoder.new_id();
  statement(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
  end_block(spv::OpBranchConditional, {condition, inside, after});
  begin_block(inside);
  const Id result = body();
  const Id last = block_;
  end_block(spv::OpBranch, {after});
  begin_block(after);
  if (result == 0) return 0;
  return value(spv::OpPhi, types.plain(type), {result, last, types.zero(type), before});
}

void Code::repeat(const std::function<Id()>& body) {
  const Id header = encoder.new_id();
  const Id inside = encoder.new_id();
  const Id next = encoder.new_id();
  const Id after = encoder.new_id();
  end_block(spv::OpBranch, {header});
  begin_block(header);
  statement(spv::OpLoopMerge, {after, next, spv::LoopControlMaskNone});
  end_block(spv::OpBranch, {inside});
  begin_block(inside);
  const Id again = body();
  end_block(spv::OpBranch, {next});
  begin_block(next);
  end_block(spv::OpBranchConditional, {again, header, after});
  begin_block(after);
}

void Code::count_to(std::uint64_t count, const std::function<void(Id)>& body) {
  const Id counter = variable(types.scalar(Scalar::u32));
  statement(spv::OpStore, {counter, types.u32(0)});
  repeat([&] {
    const Id index = value(spv::OpLoad, Scalar::u32, {counter});
    body(index);
    const Id next = value(spv::OpIAdd, Scalar::u32, {index, types.u32(1)});
    statement(spv::OpStore, {counter, next});
    return value(spv::OpULessThan, Scalar::boolean, {next, types.u32(count)});
  });
}

}  // namespace weft::spirv
