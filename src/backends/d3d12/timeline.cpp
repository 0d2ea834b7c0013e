#include "backends/d3d12/timeline.hpp"

#include <cstring>
#include <limits>
#include <utility>

namespace weft::d3d12 {
namespace {

constexpr UINT queries_per_heap = 1024;

}  // namespace

Fence::Fence(ID3D12Device* device) : device_(device) {
  check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence_.GetAddressOf())),
        "make a fence", device);
}

std::uint64_t Fence::signal(ID3D12CommandQueue* queue) {
  check(queue->Signal(fence_.Get(), signalled_ + 1), "signal a fence", device_.Get());
  return ++signalled_;
}

// Removing a device raises its fences all the way, which also ends each wait for them.
std::uint64_t Fence::completed() const {
  const std::uint64_t value = fence_->GetCompletedValue();
  if (value == std::numeric_limits<std::uint64_t>::max()) {
    check(DXGI_ERROR_DEVICE_REMOVED, "finish its work", device_.Get());
  }
  return value;
}

void Fence::wait(std::uint64_t value) const {
  while (completed() < value) {
    const windows::Handle event(::CreateEventW(nullptr, FALSE, FALSE, nullptr));
    check(event ? fence_->SetEventOnCompletion(value, event.get()) : E_OUTOFMEMORY,
          "wait for its work", device_.Get());
    ::WaitForSingleObject(event.get(), INFINITE);
  }
}

class Clock::Moment final : public hal::Timestamp {
 public:
  Moment(std::shared_ptr<Clock> clock, const Query& query, const Fence& fence, std::uint64_t value)
      : clock_(std::move(clock)), query_(query), fence_(fence), value_(value) {}
  Moment(const Moment&) = delete;
  Moment& operator=(const Moment&) = delete;
  // The queue runs in order, so the query's next result comes after this one.
  ~Moment() override {
    const std::lock_guard lock(clock_->mutex_);
    clock_->idle_.push_back(query_);
  }

  double milliseconds_since(const hal::Timestamp& earlier) const override {
    const std::int64_t elapsed = ticks() - static_cast<const Moment&>(earlier).ticks();
    return 1000 * static_cast<double>(elapsed) / static_cast<double>(clock_->ticks_per_second_);
  }

 private:
  std::int64_t ticks() const {
    fence_.wait(value_);
    std::int64_t count = 0;
    std::memcpy(&count, query_.results->host + sizeof count * query_.index, sizeof count);
    return count;
  }

  std::shared_ptr<Clock> clock_;
  Query query_;
  Fence fence_;  // A second reference to the queue's.
  std::uint64_t value_;
};

Clock::Clock(ID3D12Device* device, ID3D12CommandQueue* queue) : device_(device) {
  check(queue->GetTimestampFrequency(&ticks_per_second_), "read its clock", device);
}

Clock::Query Clock::take() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    const D3D12_QUERY_HEAP_DESC shape{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, queries_per_heap};
    ComPtr<ID3D12QueryHeap> heap;
    check(device_->CreateQueryHeap(&shape, IID_PPV_ARGS(heap.GetAddressOf())), "make timestamps",
          device_);
    results_.push_back(allocate(device_, Memory::readback, sizeof(UINT64) * queries_per_heap));
    heaps_.push_back(heap);
    // With room for all, so that giving one back cannot throw.
    idle_.reserve(heaps_.size() * queries_per_heap);
    for (UINT index = 0; index < queries_per_heap; ++index) {
      idle_.push_back({heap.Get(), results_.back().get(), index});
    }
  }
  const Query query = idle_.back();
  idle_.pop_back();
  return query;
}

std::unique_ptr<hal::Timestamp> Clock::moment(const Query& query, const Fence& fence,
                                              std::uint64_t value) {
  return std::make_unique<Moment>(shared_from_this(), query, fence, value);
}

}  // namespace weft::d3d12
