#include "compiler/emit/opencl/atomics.hpp"

#include "base/format.hpp"
#include "compiler/emit/opencl/scalars.hpp"
#include "compiler/emit/opencl/types.hpp"
#include "compiler/ir/atomics.hpp"
#include "compiler/ir/ordering.hpp"

namespace weft::emit {

using namespace ir;

namespace {

// OpenCL's function for an operation on integers. Only an atomic access is sure to pass the caches,
// so a load changes no bit, and a store exchanges.
std::string on_integer(Op op, Scalar scalar, Operands operands) {
  static constexpr std::string_view names[] = {"or",  "xchg", "add", "sub",  "max",    "min",
                                               "and", "or",   "xor", "xchg", "cmpxchg"};
  if (op == Op::atomic_load) operands.push_back(OpenClSyntax().literal(scalar, 0));
  return call_of(
      formatted("{}_{}", bit_width(scalar) == 64 ? "atom" : "atomic",
                names[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::atomic_load)]),
      operands);
}

// Statements that do `op` on the word at `place`, and leave what it held in `old`.
std::string relaxed_statements(Op op, Scalar scalar, Scalar word) {
  const OpenClSyntax syntax;
  const auto bits = [&](const std::string& value) {
    return scalar == word ? value : syntax.bitcast(scalar, word, value);
  };
  if (scalar == word || op < Op::atomic_add || op > Op::atomic_min) {
    Operands operands{"place"};
    if (op == Op::atomic_compare_exchange) operands.push_back(bits("expected"));
    if (op != Op::atomic_load) operands.push_back(bits("value"));
    return formatted("  const {} old = {};\n", name_of(word), on_integer(op, word, operands));
  }
  const std::string next =
      syntax.arithmetic(arithmetic_of(op), scalar, {syntax.bitcast(word, scalar, "old"), "value"});
  return formatted(
      "  {} old, seen = 0;\n  do {{\n    old = seen;\n    seen = {};\n  }} while (seen != old);\n",
      name_of(word), on_integer(Op::atomic_compare_exchange, word, {"place", "old", bits(next)}));
}

std::string definition(const std::string& name, const Node& node, const std::string& result) {
  const Type& pointer = *node.operands[0]->type;
  const Scalar scalar = pointer.element->scalar;
  const Scalar word = is_float(scalar) ? integer_of(bit_width(scalar), false) : scalar;
  const bool compares = node.op == Op::atomic_compare_exchange;
  const std::string_view space = opencl_space(pointer.space);
  const std::string_view fence = pointer.space == Space::storage
                                     ? "  global_fence();\n"
                                     : "  mem_fence(CLK_LOCAL_MEM_FENCE);\n";

  Operands parameters{formatted("{}{}* target", space, name_of(scalar))};
  if (compares) parameters.push_back(formatted("{} expected", name_of(scalar)));
  if (node.op != Op::atomic_load) parameters.push_back(formatted("{} value", name_of(scalar)));
  std::string text = formatted("\nstatic {} {} {{\n", result, call_of(name, parameters));
  text += formatted("  volatile {0}{1}* place = (volatile {0}{1}*)target;\n", space, name_of(word));
  if (releases(ordering_of(node))) text += fence;
  text += relaxed_statements(node.op, scalar, word);
  if (acquires(ordering_of(node))) text += fence;
  const std::string old = scalar == word ? "old" : OpenClSyntax().bitcast(word, scalar, "old");
  if (compares) return text + formatted("  return ({}){{{}, old == expected}};\n}}\n", result, old);
  return text + (node.op == Op::atomic_store ? "}\n" : formatted("  return {};\n}}\n", old));
}

}  // namespace

std::string OpenClAtomics::operation(const Node& node, const std::string& result,
                                     Operands operands) {
  const Type& pointer = *node.operands[0]->type;
  const Scalar scalar = pointer.element->scalar;
  const Ordering ordering = ordering_of(node);
  operands[0].insert(0, "&");
  if (ordering == Ordering::relaxed && is_integer(scalar) &&
      node.op != Op::atomic_compare_exchange) {
    return on_integer(node.op, scalar, operands);
  }
  const std::string name = formatted("{}_{}_{}_{}", name_of(node.op), name_of(pointer.space),
                                     name_of(ordering), name_of(scalar));
  if (defined_.insert(name).second) definitions_ += definition(name, node, result);
  return call_of(name, operands);
}

}  // namespace weft::emit
