#pragma once

#include <cstdint>
#include <vector>

#include "array/evaluation/fusion.hpp"
#include "array/schedule/tuning.hpp"

// A kernel sees a program's axes as two flat indices, major and minor. It moves along the minor one
// in runs of elements, each one access where the operand allows it. An element-wise kernel has only
// minor axes, unless it goes by tiles; a reduction reduces one of the two sets, and keeps the
// other.

namespace weft::arrays {

/// The file of kernels/ that has the entry point.
// clang-format off
enum class Skeleton : std::uint8_t {
  map, map_tiles, reduce_rows, reduce_columns, reduce_short, reduce_partials, softmax, scatter, tally, epilogue,
  prologue,
};
// clang-format on

inline bool maps(Skeleton skeleton) {
  return skeleton == Skeleton::map || skeleton == Skeleton::map_tiles;
}
inline bool scatters(Skeleton skeleton) {
  return skeleton == Skeleton::scatter || skeleton == Skeleton::tally;
}
/// Whether it is pasted into another kernel, and has no entry point.
inline bool is_inset(Skeleton skeleton) {
  return skeleton == Skeleton::epilogue || skeleton == Skeleton::prologue;
}
/// Whether there is a result for each element.
inline bool stores_runs(Skeleton skeleton) {
  return maps(skeleton) || skeleton == Skeleton::softmax;
}

/// The most elements of a target that the skeleton `tally` adds up in workgroup memory.
inline constexpr std::int64_t tally_slots = 2048;
/// The longest row that the skeleton `softmax` keeps in registers.
inline constexpr std::int64_t longest_softmax_row = 16384;

/// The most bytes that a run of one operand takes.
inline constexpr std::size_t run_bytes = 16;

/// How a kernel reaches one run of an operand.
enum class Access : std::uint8_t {
  dense,   ///< In one access, at the minor index itself.
  run,     ///< In one access, at a position that follows from the axes.
  repeat,  ///< As one element, which fills the run.
  gather,  ///< Element by element.
};

/// What a kernel's source depends on, of one operand.
struct PortForm {
  DType dtype = DType::f32;
  Access access = Access::gather;
  bool positions = false;   ///< As in `Leaf`.
  bool whole_runs = false;  ///< Whether this input's binding ends where a run does.
  bool in_place = false;    ///< Whether this input is the output itself.
  bool table = false;       ///< As in `Leaf`.
  bool given = false;       ///< Whether this input is the argument of an epilogue.
};

/// What a kernel's source depends on, beside its operands and its steps.
struct KernelForm {
  std::uint16_t group = 1;  ///< Invocations in a workgroup.
  /// Those of them that lie along the minor index; 0 for a reduction that is told when it runs.
  std::uint16_t team = 0;
  std::uint16_t neighbours = 1;  ///< In a reduction, the lanes in a row that merge by shuffles.
  Skeleton skeleton = Skeleton::map;
  Fold fold = Fold::sum;
  DType value = DType::f32;  ///< The type that the expression's result is converted to.
  std::uint8_t run = 1;      ///< Elements in a run.
  std::uint8_t loads = 1;    ///< Runs that an invocation loads at once.
  std::uint8_t share = 1;    ///< In a short reduction, its rows or its runs of columns.
  bool along_rows = false;   ///< Whether a reduction keeps the major axes.
  std::uint8_t major_rank = 0;
  std::uint8_t minor_rank = 1;
  bool wide = false;        ///< Whether indices have 64 bits.
  bool whole_rows = false;  ///< Whether there are several minor axes, and runs tile the last.
  bool partial = false;     ///< Whether it writes states for a second stage, and not results.
};

/// One operand of a kernel.
struct Port {
  PortForm form;
  Reach reach;            ///< The part of the storage that is bound.
  std::int64_t room = 0;  ///< The elements that an input's buffer has from the start of that part.
  std::uint64_t address = 0;  ///< Of that part, as far as its alignment goes.
  std::int64_t offset = 0;    ///< The position of the first element, within that part.
  Strides major;
  Strides minor;
};

/// How to run a program as one dispatch.
struct Schedule {
  KernelForm form;
  Shape major;
  Shape minor;
  std::vector<Port> inputs;  ///< One for each leaf.
  Port output;
  int width_log2 = 0;       ///< Of the lanes of a workgroup that lie along the minor index.
  std::int64_t groups = 1;  ///< Workgroups that cover the results.
  std::int64_t splits =
      1;  ///< Workgroups that share each result; in a scatter, runs for each lane.
  std::int64_t reduced = 1;  ///< Elements that go into each result.

  /// Whether a reduction by columns leaves it to its second stage to merge them all into one.
  bool merges_columns = false;
  /// Whether the program must not meet the arbitrary values past the end of a broken run, as they
  /// could take a gather out of bounds, or a user's function into an endless loop.
  bool exact = false;

  /// The number of runs along the minor index.
  std::int64_t runs() const { return (count_of(minor) + form.run - 1) / form.run; }
  /// The number of elements that are written.
  std::int64_t results() const;
};

/// The schedule that stores the values of `program` in `output` along `walk`. A leaf in the memory
/// of `output` must be the same storage along the same walk.
Schedule schedule_map(const Program& program, const Storage& output, const Walk& walk,
                      const Tuning& tuning);

/// The schedule that reduces the values of `program` into `output`, as its operation says.
Schedule schedule_reduction(const Program& program, const Storage& output, const Tuning& tuning,
                            std::int64_t compute_units);

/// The schedule that normalizes each row of `program`, along its last axis, into `output`.
Schedule schedule_softmax(const Program& program, const Storage& output, const Tuning& tuning,
                          const Limits& limits);

/// The schedule that scatters into `output` as the last step of `program` says. No leaf may be in
/// the memory of `output`.
Schedule schedule_scatter(const Program& program, const Storage& output, const Tuning& tuning);

/// The schedule that gives one value of `program` at a time, by its row and its column, where the
/// leaf `given` is not in memory.
Schedule schedule_epilogue(const Program& program, std::size_t given, const Storage& output,
                           const Tuning& tuning);

/// The schedule that gives the values of `program` in C order, in runs of up to `most_run`.
Schedule schedule_prologue(const Program& program, int most_run, const Tuning& tuning);

/// The second stage of a reduction whose form is `partial`.
Schedule schedule_partials(const Schedule& first, const Tuning& tuning);

}  // namespace weft::arrays
