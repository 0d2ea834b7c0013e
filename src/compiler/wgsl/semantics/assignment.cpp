#include "compiler/wgsl/semantics/assignment.hpp"

#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/operators.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

[[noreturn]] void refuse_value(Context& context, const Expression& target, const Value& value) {
  const Expression* root = &target;
  while (root->is_link() && root->kind != Expression::Kind::binary) root = root->operands[0];
  const bool is_name = root->kind == Expression::Kind::name;
  if (value.type()->is_handle()) {
    context.fail(value.location, "cannot assign to a {}", shown(value.type()));
  }
  if (value.type()->is_pointer()) {
    context.fail(value.location, "cannot assign to a pointer; write through it with '*'");
  }
  if (is_name && !context.entity(*root->target).value.node->type->is_pointer()) {
    context.fail(value.location, "cannot assign to '{}'; only a 'var' can change (see {})",
                 root->name, context.reporter.line_of(root->target->location, value.location));
  }
  context.fail(value.location, "cannot assign to {}",
               target.kind == Expression::Kind::member && value.type()->is_vector()
                   ? "several components at once; assign each, or the whole vector"
                   : "a value that is not in a variable");
}

Value lower_target(Context& context, const Expression& expression) {
  const Value target = lower(context, expression);
  if (!target.is_reference()) refuse_value(context, expression, target);
  const Type* pointer = target.node->type;
  if (pointer->access == ir::Access::read) {
    context.fail(target.location, "cannot assign to '{}': {}", ir::root_of(target.node)->name,
                 pointer->space == ir::Space::storage
                     ? "it is read-only; declare it with <storage, read_write>"
                     : formatted("{} memory is read-only", ir::name_of(pointer->space)));
  }
  require_constructible(context, target.type(), "an assignment's target", target.location);
  return target;
}

}  // namespace

void lower_assignment(Context& context, const Statement& statement) {
  if (statement.target == nullptr) {
    lower_value(context, *statement.value);
    return;
  }
  const Location where = statement.location;
  const Value target = lower_target(context, *statement.target);
  Value value;
  if (statement.symbol == Symbol::equal) {
    value = lower_value(context, *statement.value);
  } else {
    const Value old = loaded(context, target);
    if (statement.value != nullptr) {
      value = lower_value(context, *statement.value);
    } else {
      require_integer(context, old, "the operand of '++' or '--'");
      value = {context.at(where).integer(old.type(), 1), Stage::constant, where};
    }
    value = apply_binary(context, statement.symbol, old, value, where);
  }
  Node* stored = converted(context, value, target.type(), "the assigned value").node;
  context.at(where).store(target.node, stored);
}

}  // namespace weft::wgsl
