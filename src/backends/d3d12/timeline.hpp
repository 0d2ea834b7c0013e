#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/d3d12/memory.hpp"
#include "hal/device.hpp"

namespace weft::d3d12 {

/// A count that a queue raises. Any thread may call `completed` and `wait` at any time.
class Fence {
 public:
  explicit Fence(ID3D12Device* device);

  /// Queues a step of the count, and returns the value that it will then have.
  std::uint64_t signal(ID3D12CommandQueue* queue);
  /// The last value that `signal` returned.
  std::uint64_t signalled() const { return signalled_; }
  std::uint64_t completed() const;
  void wait(std::uint64_t value) const;

 private:
  ComPtr<ID3D12Device> device_;
  ComPtr<ID3D12Fence> fence_;
  std::uint64_t signalled_ = 0;
};

/// Timestamp queries, which are used again once their moments are dropped.
class Clock : public std::enable_shared_from_this<Clock> {
 public:
  /// One query, and where its result goes.
  struct Query {
    ID3D12QueryHeap* heap;
    Resource* results;
    UINT index;
  };

  Clock(ID3D12Device* device, ID3D12CommandQueue* queue);

  /// A query that no moment has.
  Query take();
  /// The moment of a query that has its result once `fence` reaches `value`.
  std::unique_ptr<hal::Timestamp> moment(const Query& query, const Fence& fence,
                                         std::uint64_t value);

 private:
  class Moment;

  ID3D12Device* device_;
  UINT64 ticks_per_second_ = 0;
  std::vector<ComPtr<ID3D12QueryHeap>> heaps_;
  std::vector<std::unique_ptr<Resource>> results_;
  std::mutex mutex_;  ///< For `idle_`.
  std::vector<Query> idle_;
};

}  // namespace weft::d3d12
