#include "array/streaming/tile_job.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

#include "array/evaluation/launch.hpp"
#include "array/graph/lock.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"
#include "base/spill.hpp"

namespace weft::arrays::streaming {
namespace {

std::string leaf_name(std::size_t number) { return formatted("leaf{}", number); }
std::string product_name(std::size_t number) { return formatted("product{}", number); }

/// The elements in the host's memory. Where it may, this frees their device memory for the tiles.
std::shared_ptr<const std::byte> on_host(Storage& storage) {
  if (storage.host) return storage.host;
  const std::shared_ptr<std::byte> copy = allocate_spill(storage.size_bytes());
  storage.buffer.slice_bytes(0, storage.size_bytes())
      .read_bytes({copy.get(), storage.size_bytes()});
  if (!storage.pinned) {
    storage.host = copy;
    storage.buffer = {};
    storage.device = {};
  }
  return copy;
}

}  // namespace

TileJob::TileJob(const Program& program, std::uint64_t reduced)
    : program_(program), reduced_(reduced) {
  std::map<Storage*, std::shared_ptr<const std::byte>> known;
  for (const Leaf& leaf : program.leaves) {
    std::shared_ptr<const std::byte>& host = known[leaf.storage.get()];
    if (!host && !leaf.positions) host = on_host(*leaf.storage);
    hosts_.push_back(leaf.positions ? nullptr : host);
  }
}

Patch TileJob::patch_of(const Leaf& leaf, const Box& box) const {
  const std::size_t size = size_of(leaf.storage->dtype);
  if (leaf.table) return {{0, {1}}, {{0}, {leaf.storage->count}}, size};
  return {leaf.walk, box, size};
}

Shape TileJob::result_extents(Shape extents) const {
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (has_axis(reduced_, axis) && !normalizes(*products[0].fold)) extents[axis] = 1;
  }
  return extents;
}

std::uint64_t TileJob::bytes_for(const Shape& extents) const {
  constexpr std::uint64_t alignment = 256;
  std::uint64_t bytes = 0;
  for (const Leaf& leaf : program_.leaves) {
    if (leaf.positions) continue;
    bytes += round_up(patch_of(leaf, {Shape(extents.size()), extents}).size_bytes(), alignment);
  }
  for (const Product& product : products) {
    bytes += round_up(count_of(result_extents(extents)) * size_of(product.dtype), alignment);
  }
  return bytes;
}

std::vector<std::size_t> TileJob::axes_by_stride() const {
  std::vector<std::size_t> axes(program_.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  const auto largest = std::ranges::max_element(program_.leaves, {}, [](const Leaf& leaf) {
    return leaf.positions || leaf.table ? 0 : leaf.storage->size_bytes();
  });
  if (largest == program_.leaves.end()) return axes;
  std::ranges::stable_sort(axes, std::greater(),
                           [&](std::size_t axis) { return std::abs(largest->walk.strides[axis]); });
  return axes;
}

void TileJob::encode(Batch& batch) const {
  const Box box = tiling.box(batch.span().first);
  for (std::size_t number = 0; number < hosts_.size(); ++number) {
    const Leaf& leaf = program_.leaves[number];
    if (leaf.positions) continue;
    const Patch patch = patch_of(leaf, box);
    const std::byte* elements = hosts_[number].get();
    if (patch.is_packed()) {
      batch.input_view(leaf_name(number), patch.reach(elements));
    } else {
      patch.pack(elements, batch.stage<std::byte>(leaf_name(number), patch.size_bytes()).data());
    }
  }
  for (std::size_t number = 0; number < products.size(); ++number) {
    batch.output<std::byte>(product_name(number), count_of(result_extents(box.extents)) *
                                                      size_of(products[number].dtype));
  }
  batch.compute([this, box](const DeviceBatch& on_device) { launch(on_device, box); });
}

void TileJob::launch(const DeviceBatch& batch, const Box& box) const {
  const Deputy deputy(turn);
  Program part = program_;
  part.shape = box.extents;
  for (std::size_t number = 0; number < part.leaves.size(); ++number) {
    Leaf& leaf = part.leaves[number];
    if (leaf.positions || leaf.table) {
      leaf.walk.offset = std::inner_product(box.origin.begin(), box.origin.end(),
                                            leaf.walk.strides.begin(), leaf.walk.offset);
      if (leaf.positions) continue;
    }
    const Patch patch = patch_of(leaf, box);
    if (!leaf.table) leaf.walk = patch.packed_walk();
    leaf.storage = std::make_shared<Storage>(leaf.storage->dtype, patch.count());
    leaf.storage->buffer = batch.buffer(leaf_name(number));
    leaf.storage->device = batch.device();
  }
  for (std::size_t number = 0; number < products.size(); ++number) {
    const Product& product = products[number];
    const RawBuffer& buffer = batch.buffer(product_name(number));
    Storage output(product.dtype, count_of(result_extents(box.extents)));
    if (!product.fold) {
      launch_map(batch.device(), part, output, buffer, {0, dense_strides(box.extents)});
      continue;
    }
    output.operation = Operation{.form = Operation::Form::reduction,
                                 .fold = *product.fold,
                                 .takes = product.takes,
                                 .reduced_axes = reduced_,
                                 .shape = box.extents,
                                 .extents = box.extents};
    launch_reduction(batch.device(), part, output, buffer);
  }
}

std::vector<TileResults> TileJob::decode(const BatchResult& result) const {
  const Box box = tiling.box(result.span().first);
  for (std::size_t number = 0; number < hosts_.size(); ++number) {
    const Leaf& leaf = program_.leaves[number];
    if (leaf.positions || leaf.table) continue;
    const Patch patch = patch_of(leaf, box);
    if (patch.is_packed()) forget_pages(patch.reach(hosts_[number].get()));
  }
  std::vector<TileResults> one(1);
  for (std::size_t number = 0; number < products.size(); ++number) {
    one[0].push_back(result.read<std::byte>(product_name(number)));
  }
  return one;
}

}  // namespace weft::arrays::streaming
