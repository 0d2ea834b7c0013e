#include "compiler/wgsl/semantics/stage.hpp"

#include "compiler/ir/texture_types.hpp"
#include "compiler/wgsl/semantics/stage_attributes.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {

void StageInterface::check_builtin(Side side, const StageVariable& variable, Location where) {
  const StageBuiltin* builtin = find_stage_builtin(variable.builtin);
  const bool is_input = side == Side::input;
  if (builtin == nullptr || (is_input ? builtin->input_of : builtin->output_of) != stage_) {
    context_.fail(where, "@builtin({}) is not an {} of the {} stage", variable.builtin,
                  is_input ? "input" : "output", ir::name_of(stage_));
  }
  if (!builtins_.emplace(side, variable.builtin).second) {
    context_.fail(where, "@builtin({}) is given twice", variable.builtin);
  }
}

// The locations of outputs differ already, since those lie in one structure.
void StageInterface::check_location(Side side, const StageVariable& variable, Location where) {
  const bool is_input = side == Side::input;
  if (variable.blend_source && (is_input || stage_ != ShaderStage::fragment)) {
    context_.fail(where, "only an output of the fragment stage can have @blend_src");
  }
  if (is_input && !input_locations_.insert(*variable.location).second) {
    context_.fail(where, "two inputs of '{}' have @location({})", entry_.name, *variable.location);
  }
  const bool is_interpolated = is_input == (stage_ == ShaderStage::fragment);
  if (is_interpolated && ir::is_integer(static_cast<Scalar>(variable.scalar)) &&
      variable.interpolation != Interpolation::flat) {
    context_.fail(where, "{} needs @interpolate(flat) to pass from vertices to fragments",
                  variable.type);
  }
}

void StageInterface::add(Side side, std::string_view name, const Attributes& attributes,
                         const Type* type, Location where) {
  StageVariable variable = describe_variable(context_, attributes, type);
  variable.name = name;
  if (variable.location) {
    check_location(side, variable, where);
  } else if (!variable.builtin.empty()) {
    check_builtin(side, variable, where);
  } else {
    context_.fail(where, "{} needs @location(...) or @builtin(...) to be an {} of '{}'",
                  name.empty() ? "the result" : formatted("'{}'", name),
                  side == Side::input ? "input" : "output", entry_.name);
  }
  Entity& entity = context_.entity(entry_);
  (side == Side::input ? entity.inputs : entity.outputs).push_back(std::move(variable));
}

Node* StageInterface::read(const Declaration& declaration, const Type* type) {
  add(Side::input, declaration.name, declaration.attributes, type, declaration.location);
  Node* node = context_.at(declaration.location).append(Op::stage_input, type);
  node->literals = {context_.entity(entry_).inputs.size() - 1};
  node->name = declaration.name;
  return node;
}

void StageInterface::replace_returns(ir::Block& block) {
  for (Node* node : block) {
    for (ir::Block& nested : node->blocks) replace_returns(nested);
  }
  if (block.empty() || block.back()->op != Op::return_) return;
  Node* result = block.back()->operands[0];
  ir::Builder& builder = context_.at(block.back()->location);
  block.pop_back();
  builder.inside(block, [&] {
    const bool has_members = result->type->is(Type::Kind::structure);
    for (std::uint64_t i = 0; i < (has_members ? result->type->count : 1); ++i) {
      Node* value = has_members ? builder.extract(result, i) : result;
      builder.statement(Op::stage_output, {value})->literals = {i};
    }
    builder.statement(Op::return_);
  });
}

void StageInterface::write_result(ir::Function& function) {
  const Type* type = std::exchange(function.result, context_.types.none());
  if (type->is(Type::Kind::structure) && entry_.result_attributes.empty()) {
    const Declaration& structure = structure_named_by(*entry_.type);
    for (std::size_t i = 0; i < type->count; ++i) {
      const Declaration& member = *structure.members[i];
      add(Side::output, member.name, member.attributes, type->part(i), member.location);
    }
  } else if (entry_.type != nullptr) {
    add(Side::output, {}, entry_.result_attributes, type, entry_.type->location);
  }
  if (stage_ == ShaderStage::vertex && !builtins_.contains({Side::output, "position"})) {
    context_.fail(entry_.location, "the vertex shader '{}' must return a @builtin(position)",
                  entry_.name);
  }
  if (entry_.type != nullptr) replace_returns(function.body);
}

}  // namespace weft::wgsl
