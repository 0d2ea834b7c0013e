#include "array/streaming/stream.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "array/evaluation/evaluate.hpp"
#include "array/graph/reduction.hpp"
#include "array/graph/view.hpp"
#include "array/streaming/tile_job.hpp"
#include "base/spill.hpp"
#include "device/automatic.hpp"
#include "device/streaming.hpp"
#include "weft/out_of_core.hpp"

namespace weft::arrays::streaming {
namespace {

/// With less free memory than this, a tile is mostly padding.
constexpr std::uint64_t least_memory = 16 << 10;
constexpr std::uint64_t most_tile_bytes = 16 << 20;

/// Guarded by `lock_graph`, and never destroyed.
OutOfCoreOptions& options() {
  static auto* const all = new OutOfCoreOptions;
  return *all;
}

bool is_cpu(const Device& device) { return device.info().backend == Backend::cpu; }

ExecutorConfig config_for(const Device& device) {
  ExecutorConfig config = options().config;
  const ExecutionMode mode = config.execution_mode;
  const bool falls_back = mode == ExecutionMode::prefer_gpu ||
                          (mode != ExecutionMode::gpu_only && detail::default_is_automatic());
  config.execution_mode = is_cpu(device) ? ExecutionMode::prefer_cpu
                          : falls_back   ? ExecutionMode::prefer_gpu
                                         : ExecutionMode::gpu_only;
  config.devices = {device};
  if (config.execution_mode == ExecutionMode::prefer_gpu)
    config.devices.push_back(open_device("cpu"));
  // The rest is for a reduction's partial results.
  config.vram_override = std::max(detail::available_bytes(device), least_memory) / 4 * 3;
  config.memory_fill_ratio = 1;
  config.max_batch_items = 1;
  return config;
}

/// One pass over the data.
class Pass {
 public:
  Pass(const Program& program, std::uint64_t reduced, const Device& device)
      : job(program, reduced),
        shape_(program.shape),
        reduced_(reduced),
        config_(config_for(device)) {}

  /// Cuts the axes in `order` into tiles that hold the job's products.
  void cut(const std::vector<std::size_t>& order) {
    const std::uint64_t least = job.bytes_for(Shape(shape_.size(), 1));
    // The device holds four tiles, unless tables take most of it.
    const std::uint64_t budget = *config_.vram_override / 16 * 15;
    const std::uint64_t spare = (budget - std::min(budget, least)) / 4;
    const std::uint64_t room = std::min(
        config_.max_batch_bytes, least + std::clamp(spare, std::uint64_t{1}, most_tile_bytes));
    if (least > budget) {
      fail(ErrorCode::out_of_memory,
           "the expression needs {} bytes on {} at once, and the memory limit leaves room for {}",
           least, config_.devices[0].info().id, budget);
    }
    if (least > room) {
      fail(ErrorCode::out_of_memory, "the expression needs {} bytes at once, over max_batch_bytes",
           least);
    }
    job.tiling = {shape_, choose_tile(shape_, order, reduced_, [&](const Shape& tile) {
                    return job.bytes_for(tile) <= room;
                  })};
    config_.window_bytes = 8 * room;
  }

  void run(const std::function<void(const Box&, TileResults&)>& take) {
    const auto sink = [&](BatchSpan span, std::vector<TileResults> tiles) {
      take(job.tiling.box(span.first), tiles[0]);
    };
    const auto progress = [&, tell = options().on_progress](const Progress& now) {
      const std::lock_guard lock(job.turn);
      if (tell) tell(now);
    };
    Executor(config_).stream(job, sink, {.on_progress = progress});
  }

  TileJob job;

 private:
  Shape shape_;
  std::uint64_t reduced_;
  ExecutorConfig config_;
};

std::vector<std::size_t> first_axes(std::size_t count) {
  std::vector<std::size_t> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

/// Turns places among a tile's reduced elements into places among all of them.
void globalize(std::vector<std::byte>& places, const Box& box, const Shape& shape,
               std::uint64_t reduced) {
  for (std::size_t at = 0; at < places.size(); at += sizeof(std::int64_t)) {
    std::int64_t local = 0, global = 0, stride = 1;
    std::memcpy(&local, &places[at], sizeof local);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      if (!has_axis(reduced, axis)) continue;
      global += (box.origin[axis] + local % box.extents[axis]) * stride;
      local /= box.extents[axis];
      stride *= shape[axis];
    }
    std::memcpy(&places[at], &global, sizeof global);
  }
}

/// Runs `pass`, and gives each product as an array with one element for each tile along the axes in
/// `folded`.
std::vector<Array> collect(Pass& pass, std::uint64_t folded) {
  const Tiling& tiling = pass.job.tiling;
  const std::vector<Product>& products = pass.job.products;
  Shape shape = tiling.counts();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!has_axis(folded, axis)) shape[axis] = tiling.shape[axis];
  }
  std::vector<std::shared_ptr<std::byte>> memory;
  std::vector<Array> arrays;
  for (const Product& product : products) {
    memory.push_back(allocate_spill(count_of(shape) * size_of(product.dtype)));
    arrays.emplace_back(HostMemory{memory.back(), memory.back().get(), product.dtype, shape});
  }
  const Walk walk{0, dense_strides(shape)};
  pass.run([&](const Box& box, TileResults& results) {
    Box place{box.origin, pass.job.result_extents(box.extents)};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (has_axis(folded, axis)) place.origin[axis] /= tiling.tile[axis];
    }
    for (std::size_t i = 0; i < products.size(); ++i) {
      if (products[i].fold && finds_place(*products[i].fold)) {
        globalize(results[i], box, tiling.shape, folded);
      }
      Patch(walk, place, size_of(products[i].dtype)).unpack(results[i].data(), memory[i].get());
    }
  });
  return arrays;
}

/// What each tile gives of a reduction that spans several.
std::vector<Product> partial_products(const Operation& reduction, DType given, DType result) {
  const auto [fold, takes] = std::pair(reduction.fold, reduction.takes);
  if (finds_place(fold)) {
    return {{result, fold, takes}, {given, fold == Fold::argmin ? Fold::min : Fold::max, takes}};
  }
  if (fold == Fold::min || fold == Fold::max) return {{result, fold, takes}};
  return {{takes, fold == Fold::mean ? Fold::sum : fold, takes}};
}

/// The lazy result of `reduction`, from those.
Array merged(const Operation& reduction, const std::vector<Product>& products,
             const std::vector<Array>& partials) {
  std::vector<int> axes;
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < reduction.shape.size(); ++axis) {
    if (!has_axis(reduction.reduced_axes, axis)) continue;
    axes.push_back(static_cast<int>(axis));
    count *= reduction.shape[axis];
  }
  const Array& values = partials.back();
  Array whole = reduce(name_of(reduction.fold), *products.back().fold, values, {axes, true}, {});
  if (reduction.fold == Fold::mean) return whole / static_cast<double>(count);
  if (!finds_place(reduction.fold)) return whole;
  // The first of the winners, where any NaN is one.
  const Array wins = values == whole || values != values;  // NOLINT(misc-redundant-expression)
  return min(where(wins, partials[0], std::numeric_limits<std::int64_t>::max()), {axes, true});
}

Array reduced_in_tiles(const Program& program, const Storage& storage, const Device& device) {
  const Operation& reduction = *storage.operation;
  const std::uint64_t mask = reduction.reduced_axes;
  const Product whole{storage.dtype, reduction.fold, reduction.takes};
  Pass pass(program, mask, device);
  std::vector<std::size_t> order = pass.job.axes_by_stride();
  if (normalizes(reduction.fold)) {
    std::erase_if(order, [&](std::size_t axis) { return has_axis(mask, axis); });
    pass.job.products = {whole};
    pass.cut(order);
    return collect(pass, 0)[0];
  }
  pass.job.products = partial_products(reduction, program.steps.back().gives, storage.dtype);
  pass.cut(order);
  const Shape counts = pass.job.tiling.counts();
  if (pass.job.result_extents(counts) == counts) {
    pass.job.products = {whole};
    return collect(pass, mask)[0];
  }
  const Array result =
      copy(astype(merged(reduction, pass.job.products, collect(pass, mask)), storage.dtype));
  arrays::evaluate(view_of("eval", result).storage, device);
  return result;
}

}  // namespace

bool is_needed(const Program& program, const Storage& storage, const Device& device) {
  if (storage.count == 0 || storage.operation->primitive) return false;
  std::uint64_t uploads = 0;
  for (auto leaf = program.leaves.begin(); leaf != program.leaves.end(); ++leaf) {
    const Storage& read = *leaf->storage;
    const bool again =
        std::ranges::find(program.leaves.begin(), leaf, leaf->storage, &Leaf::storage) != leaf;
    if (!again && !read.operation && (read.device != device || read.host))
      uploads += read.size_bytes();
  }
  const std::uint64_t output = storage.size_bytes(), needed = uploads + output;
  if (needed < least_memory / 2) return false;
  if (const std::optional<std::uint64_t> room = detail::bytes_under_limit(device)) {
    // Inputs that only just fit would stay, and leave no room for the next pass.
    return *room >= least_memory && needed > (uploads > 0 ? *room / 4 * 3 : *room);
  }
  // A vast result of next to no data is likelier a mistake than worth filling the disk with.
  if (needed < device.info().memory_bytes / 8 || output / 16 > uploads) return false;
  // The CPU reads its inputs where they lie.
  if (is_cpu(device)) return output > device.info().memory_bytes / 2;
  const std::uint64_t room = detail::available_bytes(device);
  return room >= least_memory && needed > room - room / 64;
}

void evaluate(const Program& program, Storage& storage, const Device& device) {
  Array result;
  if (storage.operation->form == Operation::Form::reduction) {
    result = reduced_in_tiles(program, storage, device);
  } else {
    Pass pass(program, 0, device);
    pass.job.products = {{storage.dtype}};
    pass.cut(first_axes(program.shape.size()));
    result = collect(pass, 0)[0];
  }
  const Storage& computed = *view_of("eval", result).storage;
  storage.host = computed.host;
  storage.buffer = computed.buffer;
  storage.device = computed.device;
  storage.provisional = false;
  storage.operation.reset();
}

void read(const Program& program, const Storage& storage, const Device& device, const Sink& sink) {
  Pass pass(program, 0, device);
  pass.job.products = {{storage.dtype}};
  pass.cut(first_axes(program.shape.size()));
  pass.run([&](const Box& /*box*/, TileResults& results) {
    const std::lock_guard lock(pass.job.turn);  // The sink may use arrays.
    sink(results[0]);
  });
}

}  // namespace weft::arrays::streaming

void weft::set_out_of_core_options(OutOfCoreOptions options) {
  const auto lock = arrays::lock_graph();
  arrays::streaming::options() = std::move(options);
}
