#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace weft::ir {

/// What a node is. An operation has WGSL's meaning for every operand: integers wrap, x / 0 is x,
/// x % 0 is 0, a shift count is taken modulo the width, and a float out of an integer's range
/// becomes the nearest integer that the float type also holds (NaN becomes 0). Where WGSL leaves
/// floats open, C's <math.h> decides. An access out of bounds reads zero and writes nothing.
/// op.cpp has one row for each, in this order, with its name and signatures.
// clang-format off
enum class Op : std::uint16_t {
  // Values that stand in no block.
  constant,   // literals: the bits of each scalar in order, zero-extended; empty if all are zero
  parameter,  // of a function
  global,     // a pointer to a module-scope variable

  // Control flow. A block falls through at its end; a jump is the last node of its block.
  if_,        // (condition) {then, else}
  loop,       // {body, continuing}; `continuing` cannot use the body's values
  switch_,    // (selector) {cases..., default}; literals: pairs of (value bits, block number)
  break_,     // leaves the innermost loop or switch; allowed in `continuing`
  continue_,  // goes to the innermost loop's `continuing`
  return_,    // (value, if the function has a result)
  call,       // (arguments...) with `callee`
  // These two are gone after `record_messages`. `name` is the format, with {} for each value.
  print,      // (values...)
  assert_,    // (condition, values...)

  // Memory. Loads, stores, runs and atomics can have a `guard`.
  variable,      // (initial value, or nothing for zero) -> ptr<function>; fresh each time it runs
  member,        // (pointer to a structure) -> pointer; literals[0] is the member's number
  element,       // (pointer to an array, matrix or vector, index of any integer type) -> pointer
  load,          // (pointer)
  store,         // (pointer, value); the padding inside the target is left as it was
  array_length,  // (pointer to a runtime-sized array) -> u64, or u32, which saturates
  load_run,   // (pointer to an array of scalars, r) -> array<T, N>: elements N*r to N*r + N - 1
  store_run,  // (pointer to an array of scalars, r, array<T, N>); each element is bounds-checked

  // Matrix units and asynchronous copies, as tiles.hpp describes them. `expand_tiles` leaves only
  // those that the target has.
  subgroup_matrix_load, subgroup_matrix_store, subgroup_matrix_fill, subgroup_matrix_accumulate,
  subgroup_matrix_scalar, workgroup_matrix_accumulate, workgroup_matrix_wait, copy_commit,
  copy_wait,

  // Composites and conversions.
  construct,      // (one operand for each direct part: scalars for a vector, columns for a matrix)
  extract,        // (composite); literals[0] is the part's number
  index,          // (array, matrix or vector value, index of any integer type)
  convert,        // (scalar or vector) -> the same shape with other scalars
  bitcast,        // (scalar or vector) -> a scalar or vector of the same size
  builtin_value,  // literals[0] is a `BuiltinValue`; global_invocation_id may be a vec3<u64>

  // Component-wise: the operands and the result are all scalars, or all vectors of one width.
  negate, bit_not,  // on booleans, bit_not, bit_and and bit_or are the logical operations
  add, subtract, multiply, divide, remainder, bit_and, bit_or, bit_xor,
  shift_left, shift_right,  // the count is u32
  equal, not_equal, less, less_equal, greater, greater_equal,
  select,  // (if false, if true, condition); the condition may also be one scalar
  abs, min, max,  // of a float and a NaN, min and max give the float
  floor, ceil, round, trunc, sqrt, inverse_sqrt, fma, ldexp,
  exp, exp2, expm1, log, log2, log10, log1p, pow, cbrt, hypot, erf,
  sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh,
  count_one_bits, count_leading_zeros, reverse_bits,
  frexp_fraction, frexp_exponent,  // the two halves of frexp

  // Derived: `expand` (expand.hpp) defines each in terms of the operations above.
  clamp, saturate, sign, step, smoothstep, mix, fract, degrees, radians, quantize_to_f16,
  frexp, modf, count_trailing_zeros, first_leading_bit, first_trailing_bit, extract_bits,
  insert_bits, all, any, dot, cross, length, distance, normalize, reflect, refract, face_forward,
  matrix_add, matrix_subtract,
  matrix_multiply,  // WGSL's `*` with a matrix on either side
  transpose, determinant, dot4_i8_packed, dot4_u8_packed,
  pack4x8snorm, pack4x8unorm, pack4x_i8, pack4x_u8, pack4x_i8_clamp, pack4x_u8_clamp,
  pack2x16snorm, pack2x16unorm, pack2x16float,
  unpack4x8snorm, unpack4x8unorm, unpack4x_i8, unpack4x_u8,
  unpack2x16snorm, unpack2x16unorm, unpack2x16float,

  // Textures: (texture, arguments...); literals: the `TextureArgument` that each operand is. They
  // do not count as accesses of memory, and have no guard. See texture.hpp.
  texture_sample, texture_gather, texture_load, texture_store,
  texture_size, texture_layers, texture_levels, texture_samples,

  // Derivatives across the fragments of a quad, of a scalar or a vector.
  dpdx, dpdx_coarse, dpdx_fine, dpdy, dpdy_coarse, dpdy_fine, fwidth, fwidth_coarse, fwidth_fine,

  // The vertex and fragment stages.
  stage_input,   // literals[0] is a position in `Module::inputs`
  stage_output,  // (value); literals[0] is a position in `Module::outputs`
  discard,       // goes on as a helper invocation, whose writes and outputs are dropped

  // Atomics: (pointer to an atomic, operands...), giving the old value. Relaxed, unless
  // literals[0] is another `Ordering` (ordering.hpp).
  atomic_load, atomic_store, atomic_add, atomic_sub, atomic_max, atomic_min, atomic_and,
  atomic_or, atomic_xor, atomic_exchange,
  atomic_compare_exchange,  // (pointer, expected, new) -> {old_value, exchanged}; never spurious

  // Synchronisation.
  workgroup_barrier, storage_barrier, texture_barrier, workgroup_uniform_load,
  // Over a whole workgroup, in the order of local_invocation_index. Gone after
  // `expand_collectives`.
  workgroup_add, workgroup_mul, workgroup_min, workgroup_max, workgroup_and, workgroup_or,
  workgroup_xor, workgroup_all, workgroup_any,
  workgroup_exclusive_add, workgroup_inclusive_add, workgroup_exclusive_mul,
  workgroup_inclusive_mul, workgroup_exclusive_min, workgroup_inclusive_min,
  workgroup_exclusive_max, workgroup_inclusive_max,

  // Subgroups, over the invocations that are active.
  subgroup_add, subgroup_mul, subgroup_min, subgroup_max, subgroup_and, subgroup_or, subgroup_xor,
  subgroup_exclusive_add, subgroup_inclusive_add, subgroup_exclusive_mul, subgroup_inclusive_mul,
  subgroup_all, subgroup_any, subgroup_ballot, subgroup_elect,
  subgroup_broadcast, subgroup_broadcast_first,
  subgroup_shuffle, subgroup_shuffle_xor, subgroup_shuffle_up, subgroup_shuffle_down,
  quad_broadcast, quad_swap_x, quad_swap_y, quad_swap_diagonal,
};

// clang-format on

/// How many operations there are.
constexpr std::size_t op_count = static_cast<std::size_t>(Op::quad_swap_diagonal) + 1;

/// The families of operations, as the comments in `Op` group them.
enum class Family : std::uint8_t {
  value,
  control,
  memory,
  composite,
  componentwise,
  derived,
  texture,
  derivative,
  stage,
  atomic,
  barrier,
  subgroup
};

/// The inputs of a compute entry point.
enum class BuiltinValue : std::uint8_t {
  local_invocation_id,
  local_invocation_index,
  global_invocation_id,
  workgroup_id,
  num_workgroups,
  subgroup_invocation_id,
  subgroup_size,
  subgroup_id,
  num_subgroups
};

/// The family of `op`.
Family family_of(Op op);
/// Whether `op` is one of the six comparisons.
constexpr bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }

/// Whether `op` leaves its block.
constexpr bool is_jump(Op op) {
  return op == Op::break_ || op == Op::continue_ || op == Op::return_;
}
/// Whether the result of `op` depends on its operands alone, within one invocation.
bool is_pure(Op op);
/// Whether `op` reads through its first operand, a pointer.
bool reads_memory(Op op);
/// Whether `op` writes through its first operand, a pointer.
bool writes_memory(Op op);
/// Whether `op` does either.
inline bool accesses_memory(Op op) { return reads_memory(op) || writes_memory(op); }
/// The WGSL name of a built-in function, such as "inverseSqrt"; the enumerator's name otherwise.
std::string_view name_of(Op op);
/// The WGSL spelling.
std::string_view name_of(BuiltinValue value);
/// The operation behind the built-in function `name`, if `match_overload` knows its signatures.
/// `arrayLength`, `arrayLength64`, `loadRun`, `storeRun` and `bitcast` are a front end's to check.
std::optional<Op> find_builtin(std::string_view name);
/// The signatures of `op` in the notation that op.cpp explains; empty if it has special rules.
std::string_view signatures_of(Op op);

}  // namespace weft::ir
