// Runs kernels/correlate.wgsl.

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "array/convolution/methods.hpp"
#include "array/divide_up.hpp"
#include "array/evaluation/kernel_table.hpp"
#include "array/fourier/scalars.hpp"
#include "array/graph/primitive.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "device/selection.hpp"

namespace weft::arrays::convolution {
namespace {

using fourier::Scalars;

// The kernel's constants.
struct Tiling {
  bool flat = false;
  bool one_block = false;
  bool resumes = false;  // Whether the blocks may take several dispatches.
  int width = 32;
  int strips = 2;
  int run = 8;
  int block_columns = 8;
  int block_rows = 1;

  int height() const { return strips * run; }
  std::uint64_t workgroup_cells() const {
    return (height() + block_rows + strips) * (width + block_columns) + block_rows * block_columns;
  }
  // The columns and rows that the kernel sees in `shape`.
  std::int64_t columns(const Shape& shape) const { return flat ? width : shape[1]; }
  std::int64_t rows(const Shape& shape) const {
    return flat ? divide_up(shape[1], width) : shape[0];
  }
};

Tiling tiling_for(const AdapterInfo& device, const Placed& signal, const Placed& taps) {
  constexpr int most_block_rows = 8;
  const auto size = static_cast<int>(size_of(signal.dtype));
  Tiling tiling{.flat = signal.shape[0] == 1 && taps.shape[0] == 1, .run = std::max(32 / size, 4)};
  if (detail::is_gpu(device)) {
    tiling.width = tiling.flat ? 32 : 64;
    tiling.strips = tiling.flat ? 4 : 2;
    tiling.run = 64 / size;
  }
  tiling.block_columns = tiling.flat ? tiling.width : taps.shape[1] <= 8 ? 8 : 16;
  const std::int64_t rows = tiling.rows(taps.shape);
  tiling.block_rows = static_cast<int>(divide_up(rows, divide_up(rows, most_block_rows)));
  tiling.one_block = rows <= most_block_rows && tiling.columns(taps.shape) <= tiling.block_columns;
  tiling.resumes = !tiling.one_block && device.limits.loop_iterations != 0;
  while (tiling.strips > 1 &&
         (tiling.workgroup_cells() * size > device.limits.workgroup_bytes ||
          tiling.width * tiling.strips > static_cast<int>(device.limits.workgroup_invocations))) {
    tiling.strips /= 2;
  }
  return tiling;
}

std::string prelude_for(DType type, const Tiling& tiling, bool wide, bool mends) {
  return formatted(
      "alias Value = {};\nalias Index = {};\nconst FLAT = {};\nconst MENDS = {};\n"
      "const WIDTH = {};\nconst STRIPS = {};\nconst RUN = {};\n"
      "const BLOCK_COLUMNS = {};\nconst BLOCK_ROWS = {};\nconst ONE_BLOCK = {};\nconst RESUMES = "
      "{};\n"
      "fn product(a: Value, b: Value) -> Value {{ return {}; }}\n"
      "fn is_finite(a: Value) -> bool {{ return all(a - a == Value()); }}\n",
      wgsl_name(type), wide ? "u64" : "u32", tiling.flat, mends, tiling.width, tiling.strips,
      tiling.run, tiling.block_columns, tiling.block_rows, tiling.one_block, tiling.resumes,
      is_complex(type) ? "a.x * b + a.y * Value(-b.y, b.x)" : "a * b");
}

void add_plane(Scalars& values, const Walk& walk, const Shape& shape) {
  values.indices({walk.offset, walk.strides[1], walk.strides[0], shape[1], shape[0]});
}

// Waits for the first number of a float array.
bool starts_finite(const Placed& array) {
  const std::uint64_t size = size_of(array.dtype);
  const RawBuffer first = array.buffer.slice_bytes(array.walk.offset * size, size);
  const auto is_finite = [](auto number) { return std::isfinite(number); };
  return part_type(array.dtype) == DType::f32
             ? std::ranges::all_of(Buffer<float>(first).read(), is_finite)
             : std::ranges::all_of(Buffer<double>(first).read(), is_finite);
}

// The inputs are the signal, the reversed taps, and perhaps the estimate.
void launch(const Device& device, std::span<const Placed> inputs, const RawBuffer& output,
            const Shape& start, const Shape& shape) {
  const Placed& signal = inputs[0];
  const Placed& taps = inputs[1];
  const bool mends = inputs.size() == 3;
  const Tiling tiling = tiling_for(device.info(), signal, taps);
  // Doubled, so that a tile's overhang past the ends of both arrays cannot wrap back into one.
  std::int64_t most = 2 * std::max(count_of(shape), count_of(signal.shape));
  for (const Placed& input : inputs) {
    most = std::max<std::int64_t>(most, input.buffer.size_bytes() / size_of(input.dtype));
  }
  const bool wide = fourier::is_wide({most});
  const Kernel kernel = library_kernel(
      device, "correlate", prelude_for(signal.dtype, tiling, wide, mends), {"correlate.wgsl"});

  const std::int64_t tiles_across = divide_up(tiling.columns(shape), tiling.width);
  const std::int64_t tiles = tiles_across * divide_up(tiling.rows(shape), tiling.height());
  const std::int64_t blocks_across = divide_up(tiling.columns(taps.shape), tiling.block_columns);
  const std::int64_t blocks = blocks_across * divide_up(tiling.rows(taps.shape), tiling.block_rows);
  std::int64_t at_once = blocks;
  if (const std::uint32_t limit = device.info().limits.loop_iterations; limit != 0) {
    const int iterations = 2 * tiling.block_columns * (tiling.block_rows + 2) * (tiling.run + 2);
    at_once = std::max<std::int64_t>(limit / iterations, 1);
  }
  for (std::int64_t first = 0; first < blocks; first += at_once) {
    if (first == at_once && mends && starts_finite(inputs[2])) return;
    Scalars values(wide);
    add_plane(values, signal.walk, signal.shape);
    add_plane(values, taps.walk, taps.shape);
    add_plane(values, inputs.back().walk, shape);
    values.indices({start[1] - taps.shape[1] + 1, start[0] - taps.shape[0] + 1, tiles_across,
                    blocks_across, first, std::min(first + at_once, blocks)});
    kernel.run({.groups = tiles}, {{"params", values.all()},
                                   {"signal", signal.buffer},
                                   {"taps", taps.buffer},
                                   {"estimate", inputs.back().buffer},
                                   {"output", output}});
  }
}

}  // namespace

Array by_tiles(const Problem& problem, const Array& estimate) {
  std::vector<Array> inputs{problem.signal, reversed(problem.taps)};
  if (estimate.valid()) inputs.push_back(estimate);
  const Launcher launcher = [start = problem.start, shape = problem.shape](
                                const Device& device, std::span<const Placed> placed,
                                const RawBuffer& output) {
    launch(device, placed, output, start, shape);
  };
  const double taps = estimate.valid() ? 0 : static_cast<double>(problem.taps.size());
  return make_primitive(problem.operation, problem.signal.dtype(), problem.shape, inputs, launcher,
                        2 * taps * static_cast<double>(count_of(problem.shape)));
}

}  // namespace weft::arrays::convolution
