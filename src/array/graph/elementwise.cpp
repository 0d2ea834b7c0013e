#include "array/graph/elementwise.hpp"

#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "array/graph/definitions.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "base/misuse.hpp"
#include "weft/ops.hpp"

namespace weft::arrays {
namespace {

Shape common_shape(std::string_view operation, Operands operands) {
  Shape shape;
  bool compatible = true;
  for (const Operand* operand : operands) {
    if (operand->number()) continue;
    compatible = compatible && broadcast_with(shape, view_of(operation, operand->array()).shape);
  }
  if (compatible) return shape;
  std::string shapes;
  for (const Operand* operand : operands) {
    if (operand->number()) continue;
    shapes += (shapes.empty() ? "" : " and ") + text_of(operand->array().shape());
  }
  fail(ErrorCode::invalid_argument, "{}: shapes {} cannot be broadcast together", operation,
       shapes);
}

// Two integer types meet as floats, each the narrowest for itself: i8 and u8 give f16, not f32.
DType common_real_type(DType common, Operands operands) {
  if (!is_integer(common)) return real_type(common);
  std::optional<DType> type;
  for (const Operand* operand : operands) {
    if (operand->number() || operand->array().dtype() == DType::boolean) continue;
    const DType own = real_type(operand->array().dtype());
    type = promote_types(type.value_or(own), own);
  }
  return type.value_or(DType::f64);
}

DType taken_type(const FunctionInfo& info, Operands operands) {
  const DType common = common_type(info.name, operands);
  switch (info.typing) {
    case Typing::numeric: return common == DType::boolean ? DType::i8 : common;
    case Typing::quotient: return is_inexact(common) ? common : DType::f64;
    case Typing::real: return common_real_type(common, operands);
    case Typing::logical: return DType::boolean;
    default: return common;
  }
}

Array finish(std::string_view name, Operation operation, DType gives) {
  const std::int64_t count = checked_count(name, operation.shape);
  std::array<Strides*, most_arguments> strides{};
  std::size_t arrays = 0;
  for (Input& input : operation.inputs) {
    if (input.storage) strides[arrays++] = &input.walk.strides;
  }
  operation.extents = operation.shape;
  collapse(operation.extents, {strides.data(), arrays});
  Shape shape = operation.shape;
  return make_view(make_pending(gives, count, std::move(operation)), std::move(shape));
}

}  // namespace

DType common_type(std::string_view operation, Operands operands) {
  DType type = DType::boolean;
  for (const Operand* operand : operands) {
    if (operand->weak()) continue;
    type = promote_types(type, view_of(operation, operand->array()).storage->dtype);
  }
  for (const Operand* operand : operands) {
    if (operand->number()) type = promote_weak(type, *operand->number());
  }
  for (const Operand* operand : operands) {
    if (!operand->weak() || operand->number()) continue;
    type = is_inexact(type) ? complex_type(type) : DType::c128;
  }
  return type;
}

Array apply(Function function, Operands operands) {
  const FunctionInfo& info = info_of(function);
  const DType takes = info.definition ? info.definition->result : taken_type(info, operands);
  const DType gives = info.typing == Typing::test   ? DType::boolean
                      : info.typing == Typing::part ? part_type(takes)
                                                    : takes;
  return apply_as(info.name, function, operands, takes, gives);
}

Array apply_as(std::string_view operation, Function function, Operands operands, DType takes,
               DType gives) {
  if (function < Function::defined && info_of(function).pattern(takes).empty()) {
    fail(Misuse::type, "{}: not defined for type {}", operation, name_of(takes));
  }
  Operation node{.function = function, .takes = takes, .shape = common_shape(operation, operands)};
  node.inputs.reserve(operands.size());
  for (const Operand* operand : operands) {
    if (operand->number()) {
      const DType type = argument_type(function, takes, node.inputs.size());
      node.inputs.push_back({.bits = encode(operation, *operand->number(), type)});
    } else {
      const View& view = view_of(operation, operand->array());
      node.inputs.push_back({view.storage, broadcast_walk(view.shape, view.walk, node.shape)});
    }
  }
  return finish(operation, std::move(node), gives);
}

Array as_type(const Array& x, DType type) { return x.dtype() == type ? x : astype(x, type); }

Array gather(std::string_view operation, const Array& table, const Array& positions) {
  const StoragePtr& storage = view_of(operation, table).storage;
  const View& where = view_of(operation, positions);
  Operation node{.function = Function::gather, .takes = storage->dtype, .shape = where.shape};
  node.inputs.push_back({where.storage, broadcast_walk(where.shape, where.walk, node.shape)});
  node.inputs.push_back({.storage = storage, .walk{0, Strides(node.shape.size())}, .table = true});
  return finish(operation, std::move(node), storage->dtype);
}

Array positions_of(const Shape& shape, const Walk& walk) {
  const std::int64_t count = count_of(shape) == 0 ? 0 : reach_of(shape, walk).last + 1;
  Operation node{.form = Operation::Form::positions, .shape = {count}};
  return make_view(make_pending(DType::i64, count, std::move(node)), shape, walk);
}

// The bound is one of the kernel's arguments, so no compiler can see that it changes nothing.
Array rounded(const Array& x) { return maximum(x, -std::numeric_limits<double>::infinity()); }

Array constant(std::string_view operation, const Shape& shape, Number value, DType dtype) {
  Operation node{.takes = dtype, .shape = shape};
  node.inputs.push_back({.bits = encode(operation, value, dtype)});
  return finish(operation, std::move(node), dtype);
}

}  // namespace weft::arrays
