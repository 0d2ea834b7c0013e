#include "compiler/wgsl/semantics/tiles.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "compiler/ir/tiles.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using ir::MatrixType;
using ir::MatrixUse;
using ir::Space;
using Arguments = std::span<const Value>;

constexpr std::string_view type_names[] = {"subgroup_matrix_left", "subgroup_matrix_right",
                                           "subgroup_matrix_result"};
constexpr std::uint64_t longest_side = 256;
constexpr std::uint64_t most_unfinished = 7;

void require_matrices(Context& context, const Expression& name) {
  require_enabled(context, "subgroup_matrix", formatted("'{}'", name.name), name.location);
}

std::uint64_t number_in(Context& context, const Expression& expression, std::string_view role,
                        std::uint64_t least, std::uint64_t most) {
  const Value value = lower_value(context, expression);
  require_integer(context, value, role);
  require_stage(context, value, Stage::constant, role);
  if (is_negative(*value.node) || value.node->bits() < least || value.node->bits() > most) {
    context.fail(value.location, "{} must be from {} to {}, not {}", role, least, most,
                 shown_scalar(*value.node));
  }
  return value.node->bits();
}

bool is_by_columns(Context& context, const Expression& order) {
  if (order.kind != Expression::Kind::name || order.target != nullptr ||
      !order.template_arguments.empty() ||
      (order.name != "row_major" && order.name != "col_major")) {
    context.fail(order.location, "expected row_major or col_major");
  }
  return order.name == "col_major";
}

MatrixType matrix_in(Context& context, const Expression& call, const Type* type, Location where,
                     std::optional<MatrixUse> use = std::nullopt) {
  if (!type->is(Type::Kind::subgroup_matrix) || (use && MatrixType(*type).use != *use)) {
    context.fail(where, "'{}' needs a {} here, not {}", call.name,
                 use ? type_names[static_cast<std::size_t>(*use)] : "subgroup matrix", shown(type));
  }
  return MatrixType(*type);
}

Node* as_u32(Context& context, const Value& value, std::string_view role) {
  return converted(context, value, context.types.scalar(Scalar::u32), role).node;
}

// An 8-bit component is given as a 32-bit integer, and clamped.
Node* as_component(Context& context, const Value& value, Scalar component) {
  const bool is_byte = ir::bit_width(component) == 8;
  const Type* given =
      context.types.scalar(is_byte ? ir::integer_of(32, ir::is_signed(component)) : component);
  Node* node = converted(context, value, given, "a matrix's component").node;
  if (!is_byte) return node;
  ir::Builder& builder = context.at(value.location);
  const std::int64_t least = ir::is_signed(component) ? -128 : 0;
  node = builder.op(Op::clamp,
                    {node, builder.integer(given, least), builder.integer(given, least + 255)});
  return builder.convert(node, component);
}

Value build(Context& context, const Expression& call, Op op, const Type* type,
            std::vector<Node*> operands, std::vector<ir::Bits> literals = {}) {
  Node* node = context.at(call.location).append(op, type, std::move(operands));
  node->literals = std::move(literals);
  if (ir::is_subgroup_matrix_op(op) && context.matrix_uniformity != Severity::off) {
    context.collectives[node] = context.matrix_uniformity;
  }
  if (op == Op::workgroup_matrix_accumulate || op == Op::workgroup_matrix_wait) {
    context.collectives[node] = Severity::error;
  }
  return {node, Stage::runtime, call.location};
}

// The array that `pointer` points at, which is in one of two address spaces.
const Type& array_in(Context& context, const Expression& call, const Value& pointer, Space one,
                     Space other) {
  const Type* type = pointer.type();
  if (!type->is_pointer() || !type->element->is(Type::Kind::array) ||
      (type->space != one && type->space != other)) {
    context.fail(pointer.location, "'{}' needs a pointer to a {}{} array, not {}", call.name,
                 ir::name_of(one), one == other ? "" : formatted(" or {}", ir::name_of(other)),
                 shown(type));
  }
  return *type->element;
}

// Components may be packed into the array's scalars, but a store cannot write a part of one.
void check_elements(Context& context, const Expression& call, const Value& pointer,
                    const Type& array, const MatrixType& matrix, bool stores) {
  const Type& element = *array.element;
  const std::uint32_t component_bits = ir::bit_width(matrix.scalar);
  const bool is_numbers = element.is_scalar() || (element.is_vector() && element.count != 3);
  const std::uint32_t bits = is_numbers ? ir::bit_width(element.scalar) : 0;
  if (stores ? bits != component_bits : bits < component_bits) {
    context.fail(
        pointer.location,
        "'{}' needs an array of scalars, vec2 or vec4 whose scalars have {} bits{}, not {}",
        call.name, component_bits, stores ? "" : " or more", shown(&array));
  }
  if (stores && pointer.type()->access == ir::Access::read) {
    context.fail(pointer.location, "'{}' needs an array with read_write access", call.name);
  }
}

// The operands that a load and a store share.
std::vector<Node*> place_of(Context& context, const Expression& call, const Value& pointer,
                            const Value& offset, const Value& stride, const MatrixType& matrix,
                            bool by_columns, bool stores) {
  const Type& array = array_in(context, call, pointer, Space::storage, Space::workgroup);
  check_elements(context, call, pointer, array, matrix, stores);
  Node* first = as_u32(context, offset, "the offset");
  Node* step = as_u32(context, stride, "the stride");
  const std::uint64_t line_bytes =
      matrix.line_length(by_columns) * ir::bit_width(matrix.scalar) / 8;
  const std::uint64_t line = (line_bytes + array.stride - 1) / array.stride;
  if (context.is_known(stride) && step->bits() < line) {
    context.fail(stride.location, "the stride must be at least {}, the length of a {}, not {}",
                 line, by_columns ? "column" : "row", step->bits());
  }
  const std::uint64_t end =
      (context.is_known(offset) ? first->bits() : 0) + line +
      (context.is_known(stride) ? step->bits() : line) * (matrix.lines(by_columns) - 1);
  if (!array.is_runtime_array() && end > array.count) {
    context.fail(call.location, "'{}' reaches {} elements into {}, which is out of bounds",
                 call.name, end, shown(&array));
  }
  return {pointer.node, first, step};
}

Value apply_load(Context& context, const Expression& call, Arguments arguments) {
  const Expression& name = *call.template_arguments[0];
  const Type* type = argument_type(context, name);
  const MatrixType matrix = matrix_in(context, call, type, name.location);
  const bool by_columns = is_by_columns(context, *call.template_arguments[1]);
  return build(
      context, call, Op::subgroup_matrix_load, type,
      place_of(context, call, arguments[0], arguments[1], arguments[2], matrix, by_columns, false),
      {by_columns});
}

Value apply_store(Context& context, const Expression& call, Arguments arguments) {
  const MatrixType matrix = matrix_in(context, call, arguments[2].type(), arguments[2].location);
  const bool by_columns = is_by_columns(context, *call.template_arguments[0]);
  std::vector<Node*> operands =
      place_of(context, call, arguments[0], arguments[1], arguments[3], matrix, by_columns, true);
  operands.push_back(arguments[2].node);
  return build(context, call, Op::subgroup_matrix_store, context.types.none(), std::move(operands),
               {by_columns});
}

// With two arguments, the result's type is the template argument; with three, that may repeat it.
Value apply_product(Context& context, const Expression& call, Arguments arguments) {
  const Type* type = call.template_arguments.empty()
                         ? arguments[2].type()
                         : argument_type(context, *call.template_arguments[0]);
  const auto operand = [&](std::size_t number, MatrixUse use) {
    return matrix_in(context, call, arguments[number].type(), arguments[number].location, use);
  };
  const MatrixType left = operand(0, MatrixUse::left);
  const MatrixType right = operand(1, MatrixUse::right);
  const MatrixType result = matrix_in(context, call, type, call.location, MatrixUse::result);
  if (left.columns != right.rows || left.rows != result.rows || right.columns != result.columns ||
      left.scalar != right.scalar || ir::is_float(left.scalar) != ir::is_float(result.scalar)) {
    context.fail(call.location, "{} times {} cannot give {}", shown(arguments[0].type()),
                 shown(arguments[1].type()), shown(type));
  }
  Node* sums = arguments.size() == 3 ? converted(context, arguments[2], type, "the sum").node
                                     : context.at(call.location).zero(type);
  return build(context, call, Op::subgroup_matrix_accumulate, type,
               {arguments[0].node, arguments[1].node, sums});
}

template <Op Arithmetic>
Value apply_scalar(Context& context, const Expression& call, Arguments arguments) {
  const MatrixType matrix = matrix_in(context, call, arguments[0].type(), arguments[0].location);
  return build(context, call, Op::subgroup_matrix_scalar, arguments[0].type(),
               {arguments[0].node, as_component(context, arguments[1], matrix.scalar)},
               {static_cast<ir::Bits>(Arithmetic)});
}

Node* sums_in(Context& context, const Expression& call, const Value& sums) {
  const Type* type = sums.type();
  if (!type->is(Type::Kind::array) || type->element != context.types.scalar(Scalar::f32) ||
      type->count % 32 != 0 || type->count > 128) {
    context.fail(sums.location,
                 "the sums of '{}' must be an array of 32, 64, 96 or 128 f32, not {}", call.name,
                 shown(type));
  }
  return sums.node;
}

Value apply_workgroup_product(Context& context, const Expression& call, Arguments arguments) {
  const Type& array = array_in(context, call, arguments[0], Space::workgroup, Space::workgroup);
  if (!array.element->is_scalar() || !ir::is_half(array.element->scalar)) {
    context.fail(arguments[0].location, "'{}' needs an array of f16 or bf16, not {}", call.name,
                 shown(&array));
  }
  return build(
      context, call, Op::workgroup_matrix_accumulate, arguments[3].type(),
      {arguments[0].node, as_u32(context, arguments[1], "the left offset"),
       as_u32(context, arguments[2], "the right offset"), sums_in(context, call, arguments[3])},
      {is_by_columns(context, *call.template_arguments[0]),
       is_by_columns(context, *call.template_arguments[1])});
}

ir::Bits unfinished_in(Context& context, const Expression& call) {
  return number_in(context, *call.template_arguments[0], "the number left unfinished", 0,
                   most_unfinished);
}

Value apply_workgroup_wait(Context& context, const Expression& call, Arguments arguments) {
  return build(context, call, Op::workgroup_matrix_wait, arguments[0].type(),
               {sums_in(context, call, arguments[0])}, {unfinished_in(context, call)});
}

Value apply_copy(Context& context, const Expression& call, Arguments arguments) {
  const Expression& given = *call.template_arguments[0];
  const std::uint64_t length =
      number_in(context, given, "the length of a run", 1, limits::longest_run);
  if (!std::has_single_bit(length)) {
    context.fail(given.location, "the length of a run must be a power of two, not {}", length);
  }
  const Type& to = array_in(context, call, arguments[0], Space::workgroup, Space::workgroup);
  const Type& from = array_in(context, call, arguments[2], Space::storage, Space::storage);
  if (!to.element->is_scalar() || to.element != from.element) {
    context.fail(call.location, "'{}' needs two arrays of one scalar type, not {} and {}",
                 call.name, shown(&to), shown(&from));
  }
  Node* destination = checked_index(context, arguments[1], 0).node;
  Node* source = checked_index(context, arguments[3], 0).node;
  const Value run = build(context, call, Op::load_run, context.types.array(to.element, length),
                          {arguments[2].node, source}, {1});
  return build(context, call, Op::store_run, context.types.none(),
               {arguments[0].node, destination, run.node}, {1});
}

Value apply_commit(Context& context, const Expression& call, Arguments /*arguments*/) {
  return build(context, call, Op::copy_commit, context.types.none(), {});
}

Value apply_copy_wait(Context& context, const Expression& call, Arguments /*arguments*/) {
  return build(context, call, Op::copy_wait, context.types.none(), {},
               {unfinished_in(context, call)});
}

struct TileFunction {
  std::string_view name;
  std::string_view form;
  std::size_t least_templates;
  std::size_t most_templates;
  std::size_t arguments;
  Value (*apply)(Context&, const Expression&, Arguments);
};

constexpr TileFunction functions[] = {
    {"subgroupMatrixLoad", "<T, row_major>(&array, offset, stride)", 2, 2, 3, apply_load},
    {"subgroupMatrixStore", "<row_major>(&array, offset, matrix, stride)", 1, 1, 4, apply_store},
    {"subgroupMatrixMultiply", "<Result>(left, right)", 1, 1, 2, apply_product},
    {"subgroupMatrixMultiplyAccumulate", "(left, right, sum)", 0, 1, 3, apply_product},
    {"subgroupMatrixScalarAdd", "(matrix, value)", 0, 0, 2, apply_scalar<Op::add>},
    {"subgroupMatrixScalarSubtract", "(matrix, value)", 0, 0, 2, apply_scalar<Op::subtract>},
    {"subgroupMatrixScalarMultiply", "(matrix, value)", 0, 0, 2, apply_scalar<Op::multiply>},
    {"workgroupMatrixMultiplyAccumulate", "<row_major, col_major>(&tiles, left, right, sums)", 2, 2,
     4, apply_workgroup_product},
    {"workgroupMatrixWait", "<N>(sums)", 1, 1, 1, apply_workgroup_wait},
    {"copyRunAsync", "<N>(&to, run, &from, run)", 1, 1, 4, apply_copy},
    {"copyCommit", "()", 0, 0, 0, apply_commit},
    {"copyWait", "<N>()", 1, 1, 0, apply_copy_wait},
};

}  // namespace

bool is_subgroup_matrix_name(std::string_view name) {
  return std::ranges::count(type_names, name) != 0;
}

const Type* resolve_subgroup_matrix(Context& context, const Expression& name) {
  require_matrices(context, name);
  const std::vector<Expression*>& arguments = name.template_arguments;
  if (arguments.size() != 3) {
    context.fail(name.location, "'{0}' must be written {0}<T, columns, rows>", name.name);
  }
  const Type* component = argument_type(context, *arguments[0]);
  const std::uint32_t bits = component->is_scalar() ? ir::bit_width(component->scalar) : 0;
  if (bits == 0 || (!ir::is_float(component->scalar) && bits != 8 && bits != 32)) {
    context.fail(arguments[0]->location, "'{}' needs a float type, i32, u32, i8 or u8, not {}",
                 name.name, shown(component));
  }
  const std::uint64_t columns = number_in(context, *arguments[1], "the columns", 1, longest_side);
  const std::uint64_t rows = number_in(context, *arguments[2], "the rows", 1, longest_side);
  const auto use = static_cast<MatrixUse>(std::ranges::find(type_names, name.name) - type_names);
  return context.types.subgroup_matrix(use, component->scalar, columns, rows);
}

Value fill_subgroup_matrix(Context& context, const Expression& call, const Type* type,
                           Arguments arguments) {
  if (arguments.size() != 1) {
    context.fail(call.location, "{} is made from one value, not {}", shown(type), arguments.size());
  }
  return build(context, call, Op::subgroup_matrix_fill, type,
               {as_component(context, arguments[0], type->scalar)});
}

bool is_tile_function(std::string_view name) {
  return std::ranges::count(functions, name, &TileFunction::name) != 0;
}

std::vector<std::string_view> tile_function_names() {
  std::vector<std::string_view> names;
  for (const TileFunction& function : functions) names.push_back(function.name);
  return names;
}

Value apply_tile_function(Context& context, const Expression& call, Arguments arguments) {
  const TileFunction& function = *std::ranges::find(functions, call.name, &TileFunction::name);
  if (call.name.starts_with("subgroup")) require_matrices(context, call);
  const std::size_t templates = call.template_arguments.size();
  if (templates < function.least_templates || templates > function.most_templates ||
      arguments.size() != function.arguments) {
    context.fail(call.location, "'{0}' must be written {0}{1}", call.name, function.form);
  }
  return function.apply(context, call, arguments);
}

}  // namespace weft::wgsl
