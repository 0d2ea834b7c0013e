#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/embedded.hpp"
#include "weft/device.hpp"

namespace weft::benchmark {

class Workload;

/// What a row must reach on a GPU. A zero asks for nothing.
struct Target {
  std::vector<std::string> rivals;    ///< The peers, of which the fastest counts.
  double speed = 0;                   ///< Weft's speed over that peer's.
  double share_of_copy = 0;           ///< Weft's bytes per second over a device copy's.
  double milliseconds = 0;            ///< A time to stay under.
  std::uint64_t temporary_bytes = 0;  ///< An amount to stay under.
  std::string second_rival;           ///< A peer that has a target of its own.
  double second_speed = 0;            ///< Weft's speed over that one's.
};

/// What Weft took for a row whose result was right.
struct Measurement {
  double milliseconds = 0;
  std::optional<double> slowest_milliseconds;    ///< Where the samples are different work.
  std::optional<std::uint64_t> temporary_bytes;  ///< The peak beyond the inputs and the result.
  /// Named times that the row took itself to be judged by, and that stand among its peers.
  std::vector<std::pair<std::string, double>> baselines{};
};

/// One line of the benchmark.
struct Row {
  std::string name;
  std::string work;         ///< `WORK:SIZE` for the peers; empty if none does this.
  std::uint64_t bytes = 0;  ///< The least traffic with memory, where that is what limits the work.
  Target target;
  /// Throws if the result is wrong.
  std::function<Measurement(Workload&)> measure;
  bool times_cpu = false;  ///< Whether it also gives the `cpu` device work of a GPU's size.
};

/// The sizes of the work, which are powers of two but for `dispatches`.
struct Sizes {
  std::uint64_t side;  ///< Of the square that the arrays' elements fill.
  std::uint64_t bodies;
  std::uint64_t matrix_side;
  std::uint64_t dispatches;

  std::uint64_t elements() const { return side * side; }
  /// Such as "2^28".
  std::string elements_text() const;
  /// Such as "16384^2".
  std::string square_text() const;
};

/// Sizes that fill a GPU, or that a CPU is soon done with.
Sizes sizes_for(const AdapterInfo& device);

/// The copy, which is the ceiling for work that memory limits.
Row copy_row(const Sizes& sizes);
/// Maps and reductions through `Array`.
std::vector<Row> array_rows(const Sizes& sizes);
/// Scans, sorts and segmented reductions.
std::vector<Row> scan_rows(const Sizes& sizes);
/// Softmax, argmax and a histogram.
std::vector<Row> statistics_rows(const Sizes& sizes);
/// Odd sizes, short rows, transposed and broadcast inputs, and small arrays.
std::vector<Row> shape_rows(Backend backend, const Sizes& sizes);
/// The kernels of bench/kernels, and the cost of a dispatch.
std::vector<Row> kernel_rows(const Sizes& sizes);
/// The host's time to record and submit dispatches with fresh arguments.
Row relay_row(const Sizes& sizes);
/// Arrays in the host's memory, where "auto" puts them.
std::vector<Row> auto_rows(const Sizes& sizes);
/// The wait for a new expression's result.
std::vector<Row> first_result_rows();

/// `first_result_rows` runs `weft bench` again in a new process. In that process, this does the
/// measuring and returns true.
bool serve_first_results(const Device& device);

/// The files of bench/kernels.
std::span<const EmbeddedFile> kernel_files();

}  // namespace weft::benchmark
