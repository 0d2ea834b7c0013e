#include "array/product/tiling.hpp"

#include <algorithm>

#include "array/graph/types.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

using Method = Tiling::Method;
using Tilings = std::vector<Tiling>;

// The side of the square subgroup matrices that the device's units take, or 0.
int unit_for(const AdapterInfo& device, const Arithmetic& arithmetic) {
  if (!arithmetic.is_ordinary() || !is_real(arithmetic.type)) return 0;
  // CUDA's units do not list f32, since they round it.
  const bool rounds = arithmetic.tf32 && device.backend == Backend::cuda;
  for (const MatrixShape& shape : device.matrix_units.shapes) {
    if (shape.operand == (rounds ? DType::bf16 : arithmetic.type) &&
        shape.result == wide_type(arithmetic.type) && shape.rows == shape.columns &&
        shape.rows == shape.depth && (shape.rows == 8 || shape.rows == 16)) {
      return static_cast<int>(shape.rows);
    }
  }
  return 0;
}

// A part's sums fill three quarters of the vector registers: 32 with AVX-512, and 16 without.
Tilings for_processor(const AdapterInfo& device, const Arithmetic& arithmetic) {
  const int lanes = static_cast<int>(device.subgroup_size);
  const auto panels = [&](int rows, int vectors) {
    return Tiling{Method::panels, 16 * rows, lanes * vectors, 1, rows, vectors};
  };
  if (device.kind == DeviceKind::software) return {{Method::panels, 4, 2 * lanes, 1, 4, 2}};
  if (!arithmetic.is_cheap()) return {panels(2, 1)};
  const int vectors = (lanes >= 16 ? 4 : 2) / (size_of(arithmetic.type) == 8 ? 2 : 1);
  if (vectors == 1) return {panels(6, 1)};
  return {lanes >= 16 ? panels(12, vectors / 2) : panels(4, 3), panels(6, vectors)};
}

Tilings on_lanes(const Arithmetic& arithmetic) {
  Tilings tilings{{Method::tiles, 64, 64, 16, 4, 4}};
  if (!arithmetic.is_cheap() || arithmetic.kind == Semiring::Kind::custom) return tilings;
  const bool is_wide = size_of(arithmetic.type) == 8;
  tilings.push_back({Method::tiles, 128, 128, is_wide ? 8 : 16, 8, 8});
  if (!is_wide && arithmetic.is_ordinary()) tilings.push_back({Method::tiles, 128, 128, 16, 8, 16});
  return tilings;
}

Tilings on_units(const AdapterInfo& device, const Arithmetic& arithmetic, int unit) {
  const int size = static_cast<int>(size_of(arithmetic.type));
  const int depth = size == 2 ? 32 : 16;
  // Without asynchronous copies, 16-bit slices wait in registers instead.
  const int stages = device.matrix_units.async_copies ? 3 : size == 2 ? 1 : 2;
  const auto subgroups = [&](int rows, int columns, int part_rows, int part_columns) {
    return Tiling{Method::subgroups, rows, columns, depth, part_rows, part_columns, stages, unit};
  };
  Tilings tilings{subgroups(64, 64, 32, 32)};
  if (size == 2 && device.matrix_units.workgroup_matrices) {
    tilings.push_back({Method::workgroups, 128, 128, 64, 0, 0, 6});
    tilings.push_back({Method::workgroups, 128, 256, 64, 0, 0, 4});
  } else {
    tilings.push_back(subgroups(128, 128, 64, 32));
    // Two of these workgroups fit a compute unit, so one works while the other waits.
    tilings.push_back(size < 8 ? subgroups(128, 128, 64, 64) : subgroups(128, 64, 64, 32));
    if (size == 4) tilings.push_back({Method::subgroups, 128, 128, 32, 64, 64, 2, unit});
  }
  // Some drivers offer matrices and run slower with them.
  if (device.backend != Backend::cuda) tilings.push_back({Method::tiles, 128, 128, 16, 8, 8});
  return tilings;
}

bool fits(const AdapterInfo& device, const Tiling& tiling, DType type) {
  const int run = tiling.run(type);
  const int sides = tiling.rows + tiling.columns;
  std::uint64_t invocations = 2 * tiling.rows;
  std::uint64_t bytes = tiling.stages * sides * tiling.depth * size_of(type);
  if (tiling.method != Method::workgroups) {
    invocations = tiling.rows / tiling.part_rows * tiling.columns / tiling.part_columns;
  }
  if (tiling.method == Method::tiles) {
    bytes = tiling.stages * (sides + 2 * run) * tiling.depth * size_of(wide_type(type)) + 16;
  } else if (tiling.method == Method::subgroups) {
    bytes += tiling.stages * sides * 8 * size_of(type) +
             invocations * tiling.unit * tiling.unit * size_of(wide_type(type));
    invocations *= device.subgroup_size;
  }
  // Every invocation copies the same number of runs.
  const int slice = std::min(tiling.rows, tiling.columns) * tiling.depth;
  return slice % (run * invocations) == 0 && bytes <= device.limits.workgroup_bytes &&
         invocations <= device.limits.workgroup_invocations;
}

}  // namespace

std::string_view Tiling::method_name() const {
  constexpr std::string_view names[] = {"tiles", "panels", "subgroups", "workgroups"};
  return names[static_cast<std::size_t>(method)];
}

std::string Tiling::name() const {
  return formatted("{} {}x{}x{}/{}x{}/{}", method_name(), rows, columns, depth, part_rows,
                   part_columns, stages);
}

int Tiling::run(DType type) const {
  if (method == Method::panels) return 1;
  return method == Method::tiles ? 4 : static_cast<int>(16 / size_of(type));
}

std::vector<Tiling> tilings_for(const AdapterInfo& device, const Product& product) {
  constexpr Tiling least{Method::tiles, 32, 32, 8, 4, 4};
  const Arithmetic& arithmetic = product.arithmetic;
  if (device.backend == Backend::check) return {least};
  if (device.kind == DeviceKind::cpu || device.kind == DeviceKind::software) {
    return for_processor(device, arithmetic);
  }
  const int unit = unit_for(device, arithmetic);
  Tilings tilings = unit != 0 ? on_units(device, arithmetic, unit) : on_lanes(arithmetic);
  std::erase_if(tilings, [&](const Tiling& one) { return !fits(device, one, arithmetic.type); });
  if (tilings.empty() || (unit == 0 && std::max(product.rows(), product.columns()) <= least.rows))
    return {least};
  // Compiling a tile that the product leaves half empty is a waste.
  const auto is_too_large = [&](const Tiling& one) {
    return one.rows >= 2 * product.rows() || one.columns >= 2 * product.columns();
  };
  tilings.erase(std::remove_if(tilings.begin() + 1, tilings.end(), is_too_large), tilings.end());
  return tilings;
}

}  // namespace weft::arrays
