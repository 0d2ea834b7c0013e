#include "compiler/ir/op.hpp"

#include <iterator>
#include <unordered_map>

namespace weft::ir {
namespace {

// A signature reads "kinds: parameters -> result", and "; " parts one from the next.
//   kinds   the scalars that T can be: bool, signed, unsigned, float, or single types;
//           "abstract" adds the abstract types among signed and float
//   X       T, or a vector of T
//   W       in vecW<...>, the width of X, where 1 means a scalar
//   N C R K a size from 2 to 4
//   int     i32 or u32
struct Row {
  Op op;
  std::string_view name;
  std::string_view signatures = {};
};

constexpr std::string_view real1 = "float abstract: X -> X";
constexpr std::string_view real2 = "float abstract: X, X -> X";
constexpr std::string_view real3 = "float abstract: X, X, X -> X";
constexpr std::string_view number2 = "signed unsigned float abstract: X, X -> X";
constexpr std::string_view integer1 = "signed unsigned: X -> X";
constexpr std::string_view logical2 = "bool signed unsigned abstract: X, X -> X";
constexpr std::string_view shift = "signed unsigned abstract: X, vecW<u32> -> X";
constexpr std::string_view equality = "bool signed unsigned float abstract: X, X -> vecW<bool>";
constexpr std::string_view ordering = "signed unsigned float abstract: X, X -> vecW<bool>";
constexpr std::string_view matrix2 = "float abstract: matCxR<T>, matCxR<T> -> matCxR<T>";
constexpr std::string_view atomic_number = "i32 u32 i64 u64 f32 f64: atomic, T -> T";
constexpr std::string_view atomic_integer = "i32 u32 i64 u64: atomic, T -> T";
constexpr std::string_view derivative = "f32: X -> X";
constexpr std::string_view across = "signed unsigned float: X -> X";
constexpr std::string_view from_lane = "signed unsigned float: X, int -> X";
constexpr std::string_view from_offset = "signed unsigned float: X, u32 -> X";

constexpr Row rows[] = {
    {Op::constant, "constant"},
    {Op::parameter, "parameter"},
    {Op::global, "global"},

    {Op::if_, "if"},
    {Op::loop, "loop"},
    {Op::switch_, "switch"},
    {Op::break_, "break"},
    {Op::continue_, "continue"},
    {Op::return_, "return"},
    {Op::call, "call"},
    {Op::print, "print"},
    {Op::assert_, "assert"},

    {Op::variable, "variable"},
    {Op::member, "member"},
    {Op::element, "element"},
    {Op::load, "load"},
    {Op::store, "store"},
    {Op::array_length, "array_length"},
    {Op::load_run, "load_run"},
    {Op::store_run, "store_run"},

    {Op::subgroup_matrix_load, "subgroupMatrixLoad"},
    {Op::subgroup_matrix_store, "subgroupMatrixStore"},
    {Op::subgroup_matrix_fill, "subgroup_matrix_fill"},
    {Op::subgroup_matrix_accumulate, "subgroupMatrixMultiplyAccumulate"},
    {Op::subgroup_matrix_scalar, "subgroupMatrixScalar"},
    {Op::workgroup_matrix_accumulate, "workgroupMatrixMultiplyAccumulate"},
    {Op::workgroup_matrix_wait, "workgroupMatrixWait"},
    {Op::copy_commit, "copy_commit"},
    {Op::copy_wait, "copy_wait"},

    {Op::construct, "construct"},
    {Op::extract, "extract"},
    {Op::index, "index"},
    {Op::convert, "convert"},
    {Op::bitcast, "bitcast"},
    {Op::builtin_value, "builtin_value"},

    {Op::negate, "negate", "signed float abstract: X -> X"},
    {Op::bit_not, "bit_not", "bool signed unsigned abstract: X -> X"},
    {Op::add, "add", number2},
    {Op::subtract, "subtract", number2},
    {Op::multiply, "multiply", number2},
    {Op::divide, "divide", number2},
    {Op::remainder, "remainder", number2},
    {Op::bit_and, "bit_and", logical2},
    {Op::bit_or, "bit_or", logical2},
    {Op::bit_xor, "bit_xor", "signed unsigned abstract: X, X -> X"},
    {Op::shift_left, "shift_left", shift},
    {Op::shift_right, "shift_right", shift},
    {Op::equal, "equal", equality},
    {Op::not_equal, "not_equal", equality},
    {Op::less, "less", ordering},
    {Op::less_equal, "less_equal", ordering},
    {Op::greater, "greater", ordering},
    {Op::greater_equal, "greater_equal", ordering},
    {Op::select, "select",
     "bool signed unsigned float abstract: X, X, vecW<bool> -> X; "
     "bool signed unsigned float abstract: vecN<T>, vecN<T>, bool -> vecN<T>"},
    {Op::abs, "abs", "signed unsigned float abstract: X -> X"},
    {Op::min, "min", number2},
    {Op::max, "max", number2},
    {Op::floor, "floor", real1},
    {Op::ceil, "ceil", real1},
    {Op::round, "round", real1},
    {Op::trunc, "trunc", real1},
    {Op::sqrt, "sqrt", real1},
    {Op::inverse_sqrt, "inverseSqrt", real1},
    {Op::fma, "fma", real3},
    {Op::ldexp, "ldexp", "float abstract: X, vecW<i32> -> X"},
    {Op::exp, "exp", real1},
    {Op::exp2, "exp2", real1},
    {Op::expm1, "expm1", real1},
    {Op::log, "log", real1},
    {Op::log2, "log2", real1},
    {Op::log10, "log10", real1},
    {Op::log1p, "log1p", real1},
    {Op::pow, "pow", real2},
    {Op::cbrt, "cbrt", real1},
    {Op::hypot, "hypot", real2},
    {Op::erf, "erf", real1},
    {Op::sin, "sin", real1},
    {Op::cos, "cos", real1},
    {Op::tan, "tan", real1},
    {Op::asin, "asin", real1},
    {Op::acos, "acos", real1},
    {Op::atan, "atan", real1},
    {Op::atan2, "atan2", real2},
    {Op::sinh, "sinh", real1},
    {Op::cosh, "cosh", real1},
    {Op::tanh, "tanh", real1},
    {Op::asinh, "asinh", real1},
    {Op::acosh, "acosh", real1},
    {Op::atanh, "atanh", real1},
    {Op::count_one_bits, "countOneBits", integer1},
    {Op::count_leading_zeros, "countLeadingZeros", integer1},
    {Op::reverse_bits, "reverseBits", integer1},
    {Op::frexp_fraction, "frexp_fraction", real1},
    {Op::frexp_exponent, "frexp_exponent", "float abstract: X -> vecW<i32>"},

    {Op::clamp, "clamp", "signed unsigned float abstract: X, X, X -> X"},
    {Op::saturate, "saturate", real1},
    {Op::sign, "sign", "signed float abstract: X -> X"},
    {Op::step, "step", real2},
    {Op::smoothstep, "smoothstep", real3},
    {Op::mix, "mix",
     "float abstract: X, X, X -> X; float abstract: vecN<T>, vecN<T>, T -> vecN<T>"},
    {Op::fract, "fract", real1},
    {Op::degrees, "degrees", real1},
    {Op::radians, "radians", real1},
    {Op::quantize_to_f16, "quantizeToF16", "f32: X -> X"},
    {Op::frexp, "frexp", "float abstract: X -> frexp_result"},
    {Op::modf, "modf", "float abstract: X -> modf_result"},
    {Op::count_trailing_zeros, "countTrailingZeros", integer1},
    {Op::first_leading_bit, "firstLeadingBit", integer1},
    {Op::first_trailing_bit, "firstTrailingBit", integer1},
    {Op::extract_bits, "extractBits", "signed unsigned: X, u32, u32 -> X"},
    {Op::insert_bits, "insertBits", "signed unsigned: X, X, u32, u32 -> X"},
    {Op::all, "all", "bool: X -> bool"},
    {Op::any, "any", "bool: X -> bool"},
    {Op::dot, "dot", "signed unsigned float abstract: vecN<T>, vecN<T> -> T"},
    {Op::cross, "cross", "float abstract: vec3<T>, vec3<T> -> vec3<T>"},
    {Op::length, "length", "float abstract: X -> T"},
    {Op::distance, "distance", "float abstract: X, X -> T"},
    {Op::normalize, "normalize", "float abstract: vecN<T> -> vecN<T>"},
    {Op::reflect, "reflect", "float abstract: vecN<T>, vecN<T> -> vecN<T>"},
    {Op::refract, "refract", "float abstract: vecN<T>, vecN<T>, T -> vecN<T>"},
    {Op::face_forward, "faceForward", "float abstract: vecN<T>, vecN<T>, vecN<T> -> vecN<T>"},
    {Op::matrix_add, "matrix_add", matrix2},
    {Op::matrix_subtract, "matrix_subtract", matrix2},
    {Op::matrix_multiply, "matrix_multiply",
     "float abstract: matCxR<T>, T -> matCxR<T>; float abstract: T, matCxR<T> -> matCxR<T>; "
     "float abstract: matCxR<T>, vecC<T> -> vecR<T>; "
     "float abstract: vecR<T>, matCxR<T> -> vecC<T>; "
     "float abstract: matKxR<T>, matCxK<T> -> matCxR<T>"},
    {Op::transpose, "transpose", "float abstract: matCxR<T> -> matRxC<T>"},
    {Op::determinant, "determinant", "float abstract: matCxC<T> -> T"},
    {Op::dot4_i8_packed, "dot4I8Packed", ": u32, u32 -> i32"},
    {Op::dot4_u8_packed, "dot4U8Packed", ": u32, u32 -> u32"},
    {Op::pack4x8snorm, "pack4x8snorm", ": vec4<f32> -> u32"},
    {Op::pack4x8unorm, "pack4x8unorm", ": vec4<f32> -> u32"},
    {Op::pack4x_i8, "pack4xI8", ": vec4<i32> -> u32"},
    {Op::pack4x_u8, "pack4xU8", ": vec4<u32> -> u32"},
    {Op::pack4x_i8_clamp, "pack4xI8Clamp", ": vec4<i32> -> u32"},
    {Op::pack4x_u8_clamp, "pack4xU8Clamp", ": vec4<u32> -> u32"},
    {Op::pack2x16snorm, "pack2x16snorm", ": vec2<f32> -> u32"},
    {Op::pack2x16unorm, "pack2x16unorm", ": vec2<f32> -> u32"},
    {Op::pack2x16float, "pack2x16float", ": vec2<f32> -> u32"},
    {Op::unpack4x8snorm, "unpack4x8snorm", ": u32 -> vec4<f32>"},
    {Op::unpack4x8unorm, "unpack4x8unorm", ": u32 -> vec4<f32>"},
    {Op::unpack4x_i8, "unpack4xI8", ": u32 -> vec4<i32>"},
    {Op::unpack4x_u8, "unpack4xU8", ": u32 -> vec4<u32>"},
    {Op::unpack2x16snorm, "unpack2x16snorm", ": u32 -> vec2<f32>"},
    {Op::unpack2x16unorm, "unpack2x16unorm", ": u32 -> vec2<f32>"},
    {Op::unpack2x16float, "unpack2x16float", ": u32 -> vec2<f32>"},

    {Op::texture_sample, "texture_sample"},
    {Op::texture_gather, "texture_gather"},
    {Op::texture_load, "texture_load"},
    {Op::texture_store, "texture_store"},
    {Op::texture_size, "texture_size"},
    {Op::texture_layers, "texture_layers"},
    {Op::texture_levels, "texture_levels"},
    {Op::texture_samples, "texture_samples"},

    {Op::dpdx, "dpdx", derivative},
    {Op::dpdx_coarse, "dpdxCoarse", derivative},
    {Op::dpdx_fine, "dpdxFine", derivative},
    {Op::dpdy, "dpdy", derivative},
    {Op::dpdy_coarse, "dpdyCoarse", derivative},
    {Op::dpdy_fine, "dpdyFine", derivative},
    {Op::fwidth, "fwidth", derivative},
    {Op::fwidth_coarse, "fwidthCoarse", derivative},
    {Op::fwidth_fine, "fwidthFine", derivative},

    {Op::stage_input, "stage_input"},
    {Op::stage_output, "stage_output"},
    {Op::discard, "discard"},

    {Op::atomic_load, "atomicLoad", "i32 u32 i64 u64 f32 f64: atomic -> T"},
    {Op::atomic_store, "atomicStore", "i32 u32 i64 u64 f32 f64: atomic, T -> void"},
    {Op::atomic_add, "atomicAdd", atomic_number},
    {Op::atomic_sub, "atomicSub", atomic_number},
    {Op::atomic_max, "atomicMax", atomic_integer},
    {Op::atomic_min, "atomicMin", atomic_integer},
    {Op::atomic_and, "atomicAnd", atomic_integer},
    {Op::atomic_or, "atomicOr", atomic_integer},
    {Op::atomic_xor, "atomicXor", atomic_integer},
    {Op::atomic_exchange, "atomicExchange", atomic_number},
    {Op::atomic_compare_exchange, "atomicCompareExchangeWeak",
     "i32 u32 i64 u64: atomic, T, T -> exchange_result"},

    {Op::workgroup_barrier, "workgroupBarrier", ":  -> void"},
    {Op::storage_barrier, "storageBarrier", ":  -> void"},
    {Op::texture_barrier, "textureBarrier", ":  -> void"},
    {Op::workgroup_uniform_load, "workgroupUniformLoad", ": workgroup_pointer -> target"},
    {Op::workgroup_add, "workgroupAdd", across},
    {Op::workgroup_mul, "workgroupMul", across},
    {Op::workgroup_min, "workgroupMin", across},
    {Op::workgroup_max, "workgroupMax", across},
    {Op::workgroup_and, "workgroupAnd", integer1},
    {Op::workgroup_or, "workgroupOr", integer1},
    {Op::workgroup_xor, "workgroupXor", integer1},
    {Op::workgroup_all, "workgroupAll", ": bool -> bool"},
    {Op::workgroup_any, "workgroupAny", ": bool -> bool"},
    {Op::workgroup_exclusive_add, "workgroupExclusiveAdd", across},
    {Op::workgroup_inclusive_add, "workgroupInclusiveAdd", across},
    {Op::workgroup_exclusive_mul, "workgroupExclusiveMul", across},
    {Op::workgroup_inclusive_mul, "workgroupInclusiveMul", across},
    {Op::workgroup_exclusive_min, "workgroupExclusiveMin", across},
    {Op::workgroup_inclusive_min, "workgroupInclusiveMin", across},
    {Op::workgroup_exclusive_max, "workgroupExclusiveMax", across},
    {Op::workgroup_inclusive_max, "workgroupInclusiveMax", across},

    {Op::subgroup_add, "subgroupAdd", across},
    {Op::subgroup_mul, "subgroupMul", across},
    {Op::subgroup_min, "subgroupMin", across},
    {Op::subgroup_max, "subgroupMax", across},
    {Op::subgroup_and, "subgroupAnd", integer1},
    {Op::subgroup_or, "subgroupOr", integer1},
    {Op::subgroup_xor, "subgroupXor", integer1},
    {Op::subgroup_exclusive_add, "subgroupExclusiveAdd", across},
    {Op::subgroup_inclusive_add, "subgroupInclusiveAdd", across},
    {Op::subgroup_exclusive_mul, "subgroupExclusiveMul", across},
    {Op::subgroup_inclusive_mul, "subgroupInclusiveMul", across},
    {Op::subgroup_all, "subgroupAll", ": bool -> bool"},
    {Op::subgroup_any, "subgroupAny", ": bool -> bool"},
    {Op::subgroup_ballot, "subgroupBallot", ": bool -> vec4<u32>"},
    {Op::subgroup_elect, "subgroupElect", ":  -> bool"},
    {Op::subgroup_broadcast, "subgroupBroadcast", from_lane},
    {Op::subgroup_broadcast_first, "subgroupBroadcastFirst", across},
    {Op::subgroup_shuffle, "subgroupShuffle", from_lane},
    {Op::subgroup_shuffle_xor, "subgroupShuffleXor", from_offset},
    {Op::subgroup_shuffle_up, "subgroupShuffleUp", from_offset},
    {Op::subgroup_shuffle_down, "subgroupShuffleDown", from_offset},
    {Op::quad_broadcast, "quadBroadcast", from_lane},
    {Op::quad_swap_x, "quadSwapX", across},
    {Op::quad_swap_y, "quadSwapY", across},
    {Op::quad_swap_diagonal, "quadSwapDiagonal", across},
};

constexpr bool rows_follow_the_enum() {
  for (std::size_t i = 0; i < std::size(rows); ++i) {
    if (static_cast<std::size_t>(rows[i].op) != i) return false;
  }
  return std::size(rows) == op_count;
}
static_assert(rows_follow_the_enum());

// Operators, and steps that exist only in the IR, have signatures but cannot be called by name.
bool is_callable(const Row& row) {
  const bool is_operator = row.op >= Op::negate && row.op <= Op::greater_equal;
  return !row.signatures.empty() && !is_operator && row.name.find('_') == std::string_view::npos;
}

}  // namespace

Family family_of(Op op) {
  if (op < Op::if_) return Family::value;
  if (op < Op::variable) return Family::control;
  if (op < Op::construct) return Family::memory;
  if (op < Op::negate) return Family::composite;
  if (op < Op::clamp) return Family::componentwise;
  if (op < Op::texture_sample) return Family::derived;
  if (op < Op::dpdx) return Family::texture;
  if (op < Op::stage_input) return Family::derivative;
  if (op < Op::atomic_load) return Family::stage;
  if (op < Op::workgroup_barrier) return Family::atomic;
  return op < Op::subgroup_add ? Family::barrier : Family::subgroup;
}

bool is_pure(Op op) {
  const Family family = family_of(op);
  return family == Family::composite || family == Family::componentwise ||
         family == Family::derived || op == Op::member || op == Op::element ||
         op == Op::array_length;
}

bool reads_memory(Op op) {
  if (op == Op::subgroup_matrix_load || op == Op::workgroup_matrix_accumulate) return true;
  return op == Op::load || op == Op::load_run || op == Op::workgroup_uniform_load ||
         (family_of(op) == Family::atomic && op != Op::atomic_store);
}

bool writes_memory(Op op) {
  if (op == Op::subgroup_matrix_store) return true;
  return op == Op::store || op == Op::store_run ||
         (family_of(op) == Family::atomic && op != Op::atomic_load);
}

std::string_view name_of(Op op) { return rows[static_cast<std::size_t>(op)].name; }

std::string_view name_of(BuiltinValue value) {
  static constexpr std::string_view names[] = {
      "local_invocation_id", "local_invocation_index", "global_invocation_id", "workgroup_id",
      "num_workgroups",      "subgroup_invocation_id", "subgroup_size",        "subgroup_id",
      "num_subgroups"};
  return names[static_cast<std::size_t>(value)];
}

std::optional<Op> find_builtin(std::string_view name) {
  // Never destroyed, so that a kernel can still be compiled while the program exits.
  static const auto* const by_name = [] {
    auto* table = new std::unordered_map<std::string_view, Op>;
    for (const Row& row : rows) {
      if (is_callable(row)) table->emplace(row.name, row.op);
    }
    return table;
  }();
  const auto found = by_name->find(name);
  return found == by_name->end() ? std::nullopt : std::optional(found->second);
}

std::string_view signatures_of(Op op) { return rows[static_cast<std::size_t>(op)].signatures; }

}  // namespace weft::ir
