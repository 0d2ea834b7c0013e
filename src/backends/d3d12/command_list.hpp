#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "backends/d3d12/timeline.hpp"

namespace weft::d3d12 {

/// A queue with the command list that is being recorded for it, and the states of its resources.
///
/// Each command is recorded in steps: `reserve`, which may submit the earlier ones; `use` for each
/// resource; and `begin`.
class CommandList {
 public:
  /// The most that `reserve` gives.
  static constexpr std::uint64_t most_reserved = 64 << 10;

  /// Host memory that lasts until the next command is done. It needs no `use`: a buffer that is
  /// only read is promoted to each state in which it is.
  struct Room {
    std::span<std::byte> bytes;
    Resource& resource;
    std::uint64_t offset;  ///< Aligned for a constant buffer.
  };

  explicit CommandList(ID3D12Device* device);
  CommandList(const CommandList&) = delete;
  CommandList& operator=(const CommandList&) = delete;
  /// Waits for what has been submitted.
  ~CommandList();

  ID3D12CommandQueue* queue() const { return queue_.Get(); }
  /// Counts the lists that the queue has finished.
  const Fence& fence() const { return fence_; }

  /// Makes room for one command, and for `size` bytes that it reads.
  Room reserve(std::uint64_t size);
  /// Has `resource` in `state` for the next command.
  void use(Resource& resource, D3D12_RESOURCE_STATES state);
  /// Makes the next command wait for the writes of earlier kernels.
  void wait_for_kernels() { waits_ = true; }
  /// Records the barriers that the next command needs, and gives the list to record it in.
  ID3D12GraphicsCommandList& begin();
  /// Submits what has been recorded, and returns the value of `fence` once all is done.
  std::uint64_t submit();

 private:
  /// What a list is made of, which cannot be used again until it is done.
  struct Storage {
    ComPtr<ID3D12CommandAllocator> allocator;
    std::unique_ptr<Resource> arena;
    std::uint64_t done_at = 0;
  };

  void open();
  Storage take_storage();

  ID3D12Device* device_;
  ComPtr<ID3D12CommandQueue> queue_;
  Fence fence_;
  std::deque<Storage> storage_;  ///< The oldest first. The last is in use while `is_open_`.
  ComPtr<ID3D12GraphicsCommandList> list_;
  bool is_open_ = false;
  bool waits_ = false;
  std::uint64_t lists_ = 0;
  std::uint64_t commands_ = 0;
  std::uint64_t reserved_ = 0;
  std::vector<D3D12_RESOURCE_BARRIER> barriers_;
};

}  // namespace weft::d3d12
