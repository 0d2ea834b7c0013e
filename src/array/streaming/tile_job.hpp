#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "array/evaluation/fusion.hpp"
#include "array/streaming/tiling.hpp"
#include "weft/job.hpp"

namespace weft::arrays::streaming {

/// One result of each tile.
struct Product {
  DType dtype = DType::f32;
  std::optional<Fold> fold;  ///< Nothing for the program's own values.
  DType takes = DType::f32;
};

/// For each product, a tile's results in C order.
using TileResults = std::vector<std::vector<std::byte>>;

/// A fused program as a job whose items are tiles, one in each batch. Tiles do not depend on the
/// batches, so a reduction gives the same bits on each run. Its owner holds `lock_graph`.
class TileJob final : public Job<TileResults> {
 public:
  /// Takes the leaves' elements to the host. `reduced` has the axes that the products fold.
  TileJob(const Program& program, std::uint64_t reduced);

  /// The device memory that a tile of this size takes.
  std::uint64_t bytes_for(const Shape& extents) const;
  /// The extents of a tile's results: 1 along the reduced axes.
  Shape result_extents(Shape extents) const;
  /// The axes, from the slowest in memory to the fastest.
  std::vector<std::size_t> axes_by_stride() const;

  std::string label() const override { return "array"; }
  std::uint64_t size() const override { return count_of(tiling.counts()); }
  ItemBytes item_bytes(std::uint64_t /*index*/) const override {
    return {bytes_for(tiling.tile), 0};
  }
  bool uniform() const override { return true; }
  void encode(Batch& batch) const override;
  std::vector<TileResults> decode(const BatchResult& result) const override;

  std::vector<Product> products;
  Tiling tiling;
  /// Held by whoever uses the graph's tables while the job runs.
  mutable std::mutex turn;

 private:
  Patch patch_of(const Leaf& leaf, const Box& box) const;
  void launch(const DeviceBatch& batch, const Box& box) const;

  const Program& program_;
  std::uint64_t reduced_;
  std::vector<std::shared_ptr<const std::byte>> hosts_;  ///< For each leaf; null for positions.
};

}  // namespace weft::arrays::streaming
