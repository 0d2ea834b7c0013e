#include "array/product/kernels.hpp"

#include <algorithm>

#include "array/divide_up.hpp"
#include "array/graph/types.hpp"
#include "array/product/pack.hpp"
#include "array/product/source.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

using Method = Tiling::Method;

// A longer sum is made in pieces, for its accuracy.
constexpr std::int64_t longest_span = 1 << 16;
// A shorter piece is not worth its partial sums.
constexpr std::int64_t shortest_span = 256;
constexpr int merge_group = 64;

bool is_in_runs(const Factor& factor, std::int64_t depth, int run) {
  const auto whole = [&](std::int64_t count) { return count % run == 0; };
  return factor.aligned && whole(factor.offset) && std::ranges::all_of(factor.batch, whole) &&
         (factor.deep == 1 ? whole(depth) && whole(factor.outer)
                           : factor.outer == 1 && whole(factor.count) && whole(factor.deep));
}

// The depth that one task sums over. Few tiles are given to more workgroups by splitting it.
std::int64_t span_of(const AdapterInfo& device, const Product& product, const Tiling& tiling,
                     std::int64_t tiles) {
  if (tiling.method == Method::workgroups) return product.depth;
  const std::int64_t wanted = tiles < device.compute_units ? 2 * device.compute_units / tiles : 1;
  std::int64_t span = std::clamp(divide_up(product.depth, wanted), shortest_span, longest_span);
  if (const std::int64_t iterations = device.limits.loop_iterations; iterations != 0) {
    span = std::min(span, iterations / 128);
    if (divide_up(product.depth, span) > iterations / 2) {
      fail(ErrorCode::limit_exceeded, "matmul: a depth of {} exceeds {}'s limit on loops",
           product.depth, device.id);
    }
  }
  return divide_up(span, tiling.depth) * tiling.depth;
}

void define_sizes(ProductDispatch& dispatch, const AdapterInfo& device, const Product& product,
                  const Tiling& tiling) {
  const int run = tiling.run(product.arithmetic.type);
  dispatch.define("TILE_ROWS", tiling.rows);
  dispatch.define("TILE_COLUMNS", tiling.columns);
  dispatch.define("TILE_DEPTH", tiling.depth);
  dispatch.define("PART_ROWS", tiling.part_rows);
  dispatch.define("PART_COLUMNS", tiling.part_columns);
  dispatch.define("STAGES", tiling.stages);
  dispatch.define("RUN", run);
  dispatch.define("WHOLE_RUNS", product.columns() % run == 0);
  if (tiling.method != Method::panels) {
    dispatch.define("LEFT_DEEP", product.left.deep == 1);
    dispatch.define("RIGHT_DEEP", product.right.deep == 1);
  }
  if (tiling.method == Method::subgroups) {
    dispatch.enable_matrices();
    dispatch.define("UNIT", tiling.unit);
    dispatch.define("LANES", static_cast<int>(device.subgroup_size));
  }
}

std::vector<std::string_view> files_of(const Tiling& tiling) {
  std::vector<std::string_view> files{"layout", "tasks", tiling.method_name()};
  const bool has_ring = tiling.method >= Method::subgroups && tiling.stages > 1;
  if (tiling.method == Method::subgroups) files.emplace_back(has_ring ? "ring" : "registers");
  if (has_ring) files.emplace_back("copies");
  return files;
}

Product with_readable_factors(const Device& device, Product product, const Tiling& tiling) {
  if (tiling.method == Method::panels) {
    product.right = pack_panels(device, product, product.right, tiling.columns);
    return product;
  }
  const int run = tiling.run(product.arithmetic.type);
  for (Factor* factor : {&product.left, &product.right}) {
    if (!is_in_runs(*factor, product.depth, run))
      *factor = pack_lines(device, product, *factor, run);
  }
  return product;
}

void merge(const Device& device, const Product& product, std::int64_t spans,
           const RawBuffer& partials, const RawBuffer& output, const Epilogue* epilogue) {
  ProductDispatch dispatch(device, product, spans * product.results());
  dispatch.define("GROUP", merge_group);
  dispatch.finish_with(epilogue);
  dispatch.add({product.results(), product.columns(), spans});
  dispatch.run({"merge"}, divide_up(product.results(), merge_group),
               {{"partials", partials}, {"output", output}});
}

}  // namespace

void run_product_kernels(const Device& device, const Product& given, const Tiling& tiling,
                         const RawBuffer& output, const Epilogue* epilogue) {
  const AdapterInfo& info = device.info();
  const DType type = given.arithmetic.type;
  const Product product = with_readable_factors(device, given, tiling);
  const std::int64_t tiles = product.matrices() * divide_up(product.rows(), tiling.rows) *
                             divide_up(product.columns(), tiling.columns);
  const std::int64_t span = span_of(info, product, tiling, tiles);
  const std::int64_t spans = divide_up(product.depth, span);
  const RawBuffer sums = spans == 1
                             ? output
                             : device.allocate(spans * product.results() * size_of(wide_type(type)),
                                               {.label = "partials", .zeroed = false});

  ProductDispatch dispatch(
      device, product,
      std::max({spans * product.results(), product.depth, extent_of(product.left, type),
                extent_of(product.right, type)}));
  define_sizes(dispatch, info, product, tiling);
  spans == 1 ? dispatch.finish_with(epilogue) : dispatch.leave_unfinished();
  std::int64_t groups = tiles * spans;
  dispatch.add(
      {product.rows(), product.columns(), product.depth, span, product.matrices(), groups});
  dispatch.add(product.batch);
  dispatch.add(product.left, tiling.run(type));
  dispatch.add(product.right, tiling.run(type));
  // No index here depends on the data.
  std::vector<std::string> unchecked{"left", "right", "output"};
  if (tiling.method != Method::panels) unchecked.emplace_back("slices");
  if (tiling.method == Method::subgroups) unchecked.emplace_back("finished");
  // The fewest that end as soon. They stay in step, and so share more of what they read.
  if (tiling.method == Method::workgroups) {
    groups = divide_up(groups, divide_up(groups, info.compute_units));
  }
  const auto in_runs = [&](const Factor& factor) {
    const int run = tiling.run(type);
    return factor.buffer.slice_bytes(0, extent_of(factor, type) / run * run * size_of(type));
  };
  dispatch.run(
      files_of(tiling), groups,
      {{"left", in_runs(product.left)}, {"right", in_runs(product.right)}, {"output", sums}},
      std::move(unchecked));
  if (spans > 1) merge(device, product, spans, sums, output, epilogue);
}

}  // namespace weft::arrays
