#include "compiler/emit/hlsl/atomics.hpp"

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/hlsl/scalars.hpp"
#include "compiler/ir/ordering.hpp"

namespace weft::emit {
namespace {

using namespace ir;
using Lines = std::vector<std::string>;

struct Operation {
  std::string_view name;  ///< What follows "Interlocked".
  Op step = Op::select;   ///< What makes the new value of the old; `select` if nothing does.
};

Operation operation_of(Op op) {
  switch (op) {
    case Op::atomic_add: return {"Add", Op::add};
    case Op::atomic_sub: return {"Add", Op::subtract};
    case Op::atomic_max: return {"Max", Op::max};
    case Op::atomic_min: return {"Min", Op::min};
    case Op::atomic_and: return {"And"};
    case Op::atomic_load:
    case Op::atomic_or: return {"Or"};
    case Op::atomic_xor: return {"Xor"};
    case Op::atomic_compare_exchange: return {"CompareExchange"};
    default: return {"Exchange"};
  }
}

Lines by_retrying(const Type& type, Op step, const WordPlace& place, const std::string& value,
                  const std::string& old) {
  const Scalar scalar = type.scalar;
  const auto bits = [&](const std::string& text) {
    return hlsl_bitcast(scalar, Scalar::u32, text);
  };
  const std::string next = bits(hlsl_arithmetic(step, scalar, {old, value}));
  return {formatted("uint found = {};", bits(place.load(type))),
          "[loop] for (;;) {",
          "  const uint expected = found;",
          formatted("  {} = {};", old, hlsl_bitcast(Scalar::u32, scalar, "expected")),
          "  " + place.interlocked("CompareExchange", formatted("expected, {}, found", next)),
          "  if (found == expected) break;",
          "}"};
}

Lines relaxed_atomic(const Node& node, const WordPlace& place, Operands values,
                     const std::string& old) {
  const Type& type = *node.operands[0]->type->element->element;
  const Scalar scalar = type.scalar;
  const bool is_buffer = place.variable().form == WordVariable::Form::buffer;
  // FXC lets a barrier depend on a plain load of workgroup memory, but not on an atomic's result.
  if (node.op == Op::atomic_load && !is_buffer)
    return {formatted("{} = {};", old, place.load(type))};

  // The operand's type says whether a buffer's word is signed, and an array's own type does.
  const auto [name, step] = operation_of(node.op);
  const bool compares_signed = scalar == Scalar::i32 && (step == Op::min || step == Op::max);
  const Scalar cell = is_buffer && compares_signed ? Scalar::i32 : place.variable().cell;
  if (is_float(scalar) ? step != Op::select : compares_signed && cell != scalar) {
    return by_retrying(type, step, place, values[0], old);
  }
  if (step == Op::subtract) values[0] = hlsl_arithmetic(Op::negate, scalar, values);
  for (std::string& value : values) value = hlsl_bitcast(scalar, cell, value);
  if (values.empty()) values.emplace_back("0u");
  values.emplace_back("found");
  Lines lines = {formatted("{} found;", hlsl_type(cell)),
                 place.interlocked(name, comma_separated(values))};
  if (node.op != Op::atomic_store) {
    lines.push_back(formatted("{} = {};", old, hlsl_bitcast(cell, scalar, "found")));
  }
  return lines;
}

}  // namespace

Lines hlsl_atomic(const Node& node, const WordPlace& place, const Operands& values,
                  const std::string& old) {
  Lines lines = relaxed_atomic(node, place, values, old);
  const bool is_storage = node.operands[0]->type->space == Space::storage;
  const std::string fence = is_storage ? "DeviceMemoryBarrier();" : "GroupMemoryBarrier();";
  if (releases(ordering_of(node))) lines.insert(lines.begin(), fence);
  if (acquires(ordering_of(node))) lines.push_back(fence);
  return lines;
}

}  // namespace weft::emit
