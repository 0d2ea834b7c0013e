#include "compiler/math/portable_math.hpp"

#include <utility>

#include "compiler/ir/importer.hpp"
#include "compiler/math/library.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {

using namespace ir;

namespace {

template <class Test>
bool any_node(const Module& module, const Test& test) {
  bool found = false;
  walk(module, [&](const Node& node) { found = found || test(node); });
  return found;
}

bool is_replaced(const Node& node, const PortableMathOptions& options) {
  if (!math::has_function(node.op)) return false;
  const Scalar scalar = node.operands[0]->type->scalar;
  return is_float(scalar) && options.replaces(node.op, scalar);
}

Node* call_library(Builder& builder, Importer& importer, const Node& node) {
  const Scalar real = node.operands[0]->type->scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
  std::vector<Node*> arguments = node.operands;
  for (Node*& argument : arguments) {
    if (is_float(argument->type->scalar)) argument = builder.convert(argument, real);
  }
  Node* result =
      builder.call(importer.copy(math::function_for(node.op, real)), std::move(arguments));
  return builder.convert(result, node.type->scalar);
}

}  // namespace

bool every_function(Op /*op*/, Scalar /*scalar*/) { return true; }

bool missing_from_glsl(Op op, Scalar scalar) {
  if (scalar == Scalar::f64) return op >= Op::exp && op <= Op::atanh;
  return op == Op::expm1 || op == Op::log1p || op == Op::log10 || op == Op::cbrt ||
         op == Op::hypot || op == Op::erf;
}

void use_portable_math(Module& module, const PortableMathOptions& options) {
  if (any_node(module, [](const Node& node) { return family_of(node.op) == Family::derived; })) {
    expand_derived(module);
  }
  if (!any_node(module, [&](const Node& node) { return is_replaced(node, options); })) return;
  scalarize(module);
  Importer importer(module);
  rewrite(module, [&](Builder& builder, Node& node) {
    return is_replaced(node, options) ? call_library(builder, importer, node) : &node;
  });
  const std::vector<Function*>& imported = importer.functions();
  module.functions.insert(module.functions.begin(), imported.begin(), imported.end());
}

}  // namespace weft::passes
