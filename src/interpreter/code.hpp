#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/module.hpp"
#include "compiler/ir/ordering.hpp"
#include "compiler/ir/scalar_ops.hpp"

// The form in which a kernel runs: a flat list of steps, each done for all active invocations of a
// workgroup (its lanes) before the next begins. Calls are inlined. Every value, and every function
// or private variable, lies in registers, one for each of its scalars.

namespace weft::interpreter {

using ir::Bits;

/// The number of a register.
using Register = std::uint32_t;
inline constexpr Register no_register = ~Register{0};

inline constexpr std::uint32_t max_steps = 1U << 22;
inline constexpr std::uint32_t max_lanes = 1024;
/// The most that one workgroup's registers, or its workgroup memory, may take.
inline constexpr std::uint64_t max_bytes = std::uint64_t{1} << 30;

/// Where `Action::input` finds each value: the lengths follow in the order of `Code::memories`.
inline constexpr std::uint32_t workgroup_id_inputs = 0;
inline constexpr std::uint32_t workgroup_count_inputs = 3;
inline constexpr std::uint32_t length_inputs = 6;

/// What a step does. Only `assign` and `scatter` keep the inactive lanes of what they write: no
/// other result is visible to a lane that did not compute it.
enum class Action : std::uint8_t {
  compute,     ///< result = function(a, b, c), of which `count` are used.
  copy,        ///< `count` registers from a to result. This also begins a variable's life.
  assign,      ///< `count` registers from a to the variable at result.
  input,       ///< result = input number `detail`.
  lane_table,  ///< result = `Code::lane_tables[detail]`.
  subgroup,    ///< result = component `detail` of op(a, b). c is the identity of `function`.

  // `detail` is the number of an `Access`.
  gather,   ///< `count` registers from within the variable or value at a, to result.
  scatter,  ///< `count` registers from a, to within the variable at result.
  load,     ///< From memory to result.
  store,    ///< From a to memory.
  atomic,   ///< result = the old value, which `function`, if any, combines with a.
  require,  ///< In strict mode, a fault unless a is true.
  barrier,

  // Lanes that are not active wait in numbered slots, here number `detail`. If no lane is active
  // after one of the first four, the next step is `target`.
  branch,  ///< Lanes in which a is false go to the slot.
  swap,    ///< The active lanes and the slot's change places.
  leave,   ///< All active lanes go to the slot.
  join,    ///< The slot's lanes become active too.
  repeat,  ///< The next step is `target`, which is not later than this one.
};

/// One instruction. `Action` says what the fields hold.
struct Step {
  Action action = Action::compute;
  ir::Op op = ir::Op::constant;
  Register result = no_register;
  Register a = no_register;
  Register b = no_register;
  Register c = no_register;
  std::uint32_t count = 0;
  std::uint32_t detail = 0;
  std::uint32_t target = 0;
  ir::LaneFunction function = nullptr;
};

/// An index on the way to an access, which is checked when the access is made.
struct Index {
  Register position = no_register;
  ir::Scalar type = ir::Scalar::u32;
  std::uint64_t length = 0;  ///< Of the array; 0 if the binding decides it.
  std::uint64_t stride = 0;  ///< What one more in `position` adds to the offset.
  /// If not 0, the element meant is `run * position + within_run`, and may be past the end.
  std::uint32_t run = 0;
  std::uint32_t within_run = 0;
};

/// What a step reads or writes. Offsets count bytes in memory and scalars in registers.
struct Access {
  const ir::Node* root = nullptr;  ///< The variable or value that is accessed.
  const ir::Type* type = nullptr;  ///< Of the part that is accessed.
  std::uint32_t memory = 0;        ///< Its number in `Code::memories`, unless it is in registers.
  Register guard = no_register;
  std::uint64_t offset = 0;  ///< Before the indices add theirs.
  std::vector<Index> indices;
  Location location;
  ir::Ordering ordering = ir::Ordering::relaxed;
};

/// A variable that invocations share: a binding, or one in workgroup memory.
struct Memory {
  const ir::Global* global = nullptr;
  bool written = false;  ///< Whether any step can write it.
};

/// A translated kernel. It points into the module that it was made from.
struct Code {
  const ir::Module* module = nullptr;
  std::uint32_t lanes = 1;
  std::uint32_t subgroup_size = 32;
  std::vector<Step> steps;
  std::vector<Access> accesses;
  std::vector<Memory> memories;                ///< In the order of the module's globals.
  std::vector<std::vector<Bits>> lane_tables;  ///< Each has a value for every lane.
  bool releases = false;                       ///< Whether any atomic does.
  std::uint32_t slots = 0;
  std::uint32_t registers = 0;  ///< Those that can be written.
  std::vector<Bits> constants;  ///< The values of the registers that follow those.
};

}  // namespace weft::interpreter
