#include "array/scan/launch.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "array/evaluation/kernel_table.hpp"
#include "array/graph/types.hpp"
#include "array/scan/tuning.hpp"

namespace weft::arrays {
namespace {

void scan_rows(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split,
               bool initial, const RawBuffer& output) {
  const ScanTuning tuning = scan_tuning_for(device.info());
  const int run = std::max(size_of(input.dtype), size_of(monoid.result())) == 8 ? 2 : 4;
  const Sequence sequence(input, run, !initial);
  const std::int64_t length = split.length + (initial ? 1 : 0);
  const IndexType index(device, {sequence.extent(), split.outer * length});
  const auto value_bytes = static_cast<int>(monoid.value_bytes(index));
  const auto term_bytes = static_cast<int>(size_of(monoid.term()));
  // Telling rows apart takes registers too.
  const int bytes = tuning.scan_bytes / (split.outer > 1 ? 2 : 1);
  const int affordable = tuning.unrolled_cost / (run * std::max(sequence.cost(), 1));
  const int strips =
      std::clamp(std::min(bytes / (run * value_bytes), affordable), 1, tuning.most_strips);
  const std::int64_t tiles = divide_up(split.outer * length, tuning.scan_group * strips * run);

  const std::uint32_t width = device.info().subgroup_size;
  // Enough for most arrays, so that their sizes share a kernel.
  const int tile_bits = tiles <= 1 << 20 ? 20 : 30;
  const Prelude prelude =
      monoid.source(sequence, index, input.dtype) + constant_line("GROUP", tuning.scan_group) +
      constant_line("WIDTH", width) + constant_line("STRIPS", strips) +
      constant_line("PATIENCE", tuning.patience) +
      constant_line("LEVELS", divide_up(tile_bits, std::countr_zero(width))) +
      constant_line("HALVES", value_bytes / 2) + constant_line("TERM_HALVES", term_bytes / 2) +
      "fn from_parts(parts: vec2<Term>) -> Value { return " +
      (value_bytes == term_bytes ? "parts.x; }\n" : "parts; }\n") +
      switch_line("ROWS", split.outer > 1) + switch_line("INITIAL", initial) +
      switch_line("TICKETS", tuning.tickets) + switch_line("BACKWARDS", tuning.backwards);
  const Kernel kernel =
      library_kernel(device, monoid.name(), prelude, {"scan_tree.wgsl", "scan_rows.wgsl"});

  // Two nodes for each tile, at two bytes to a word, and then the tickets. A lone tile reads no
  // node, so it saves the dispatch that clears them.
  const RawBuffer nodes = device.allocate(
      4 * (tiles * value_bytes + 1), {.label = "scan tree", .zeroed = tiles > 1 || tuning.tickets});
  sequence.dispatch(kernel, tiles, index, {index(length), tiles},
                    {{"output", output}, {"nodes", nodes}});
}

// The kernels of scan_columns.wgsl, for the input or for the folds of its chunks.
class Columns {
 public:
  Columns(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split)
      : device_(device),
        monoid_(monoid),
        tuning_(scan_tuning_for(device.info())),
        sequence_(input),
        from_(input.dtype),
        split_(split),
        index_(device, {sequence_.extent(), split.count() + split.lines()}) {
    choose_chunks();
  }

  void scan(bool initial, bool finishes, const RawBuffer& output) const {
    const RawBuffer running = allocate_values(chunks_ > 1 ? threads() : 1);
    if (chunks_ > 1) fold_chunks(terms_, 1).scan(false, false, running);
    run("scan_columns", initial, finishes, terms_, 1, output, running);
  }

  // Here the chunks take turns at the rows, so that neighbouring invocations read neighbours.
  void fold(const RawBuffer& output) const {
    if (chunks_ > 1) return fold_chunks(1, chunks_).fold(output);
    run("fold_columns", false, true, 1, 1, output);
  }

 private:
  std::int64_t threads() const { return split_.lines() * chunks_; }

  void choose_chunks() {
    const std::int64_t lanes = std::int64_t{tuning_.lanes_per_unit} * device_.info().compute_units;
    // Splitting costs a third pass over memory.
    const std::int64_t wanted = 4 * split_.lines() >= lanes ? 1 : lanes / split_.lines();
    terms_ = std::max<std::int64_t>(divide_up(split_.length, wanted), tuning_.least_terms);
    terms_ = std::min({terms_, 64 * tuning_.most_tiles, split_.length});
    chunks_ = divide_up(split_.length, terms_);
  }

  RawBuffer allocate_values(std::int64_t count) const {
    return allocate_scratch(device_, count * monoid_.value_bytes(index_));
  }

  Columns fold_chunks(std::int64_t gap, std::int64_t step) const {
    const RawBuffer totals = allocate_values(threads());
    run("fold_columns", false, false, gap, step, totals);
    const std::size_t bytes = monoid_.value_bytes(index_);
    const DType same_size = bytes == 4 ? DType::u32 : bytes == 8 ? DType::u64 : DType::c128;
    Columns next = *this;
    next.sequence_ = Sequence(dense_elements(totals, same_size, threads()));
    next.from_.reset();
    next.split_.length = chunks_;
    next.choose_chunks();
    return next;
  }

  void run(std::string_view entry, bool initial, bool finishes, std::int64_t gap, std::int64_t step,
           const RawBuffer& output, const RawBuffer& running = {}) const {
    const Prelude prelude = monoid_.source(sequence_, index_, from_, finishes) +
                            constant_line("GROUP", tuning_.plain_group) +
                            switch_line("INITIAL", initial);
    std::vector<Argument> arguments{{"output", output}};
    if (running) arguments.emplace_back("chunk_totals", running);
    sequence_.dispatch(
        library_kernel(device_, monoid_.name(), prelude, {"scan_columns.wgsl"}, entry),
        divide_up(threads(), tuning_.plain_group), index_,
        {index_(threads()), index_(split_.length), index_(split_.inner), index_(chunks_),
         index_(terms_), index_(gap), index_(step)},
        arguments);
  }

  const Device& device_;
  const Monoid& monoid_;
  ScanTuning tuning_;
  Sequence sequence_;
  std::optional<DType> from_;
  AxisSplit split_;
  IndexType index_;
  std::int64_t terms_ = 1;
  std::int64_t chunks_ = 1;
};

}  // namespace

void launch_scan(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split,
                 bool initial, const RawBuffer& output) {
  if (split.inner == 1 && !is_complex(input.dtype)) {
    scan_rows(device, monoid, input, split, initial, output);
  } else {
    Columns(device, monoid, input, split).scan(initial, true, output);
  }
}

void launch_fold(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split,
                 const RawBuffer& output) {
  Columns(device, monoid, input, split).fold(output);
}

}  // namespace weft::arrays
