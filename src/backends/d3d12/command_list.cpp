#include "backends/d3d12/command_list.hpp"

#include <utility>

#include "base/rounding.hpp"
#include "weft/error.hpp"

namespace weft::d3d12 {
namespace {

constexpr D3D12_COMMAND_LIST_TYPE list_type = D3D12_COMMAND_LIST_TYPE_COMPUTE;
constexpr std::uint64_t arena_bytes = 2 * CommandList::most_reserved;
// The device should not idle while a long list is recorded.
constexpr std::uint64_t most_commands = 256;
constexpr std::size_t most_lists = 64;

}  // namespace

CommandList::CommandList(ID3D12Device* device) : device_(device), fence_(device) {
  const D3D12_COMMAND_QUEUE_DESC kind{.Type = list_type};
  check(device->CreateCommandQueue(&kind, IID_PPV_ARGS(queue_.GetAddressOf())), "make a queue",
        device);
}

CommandList::~CommandList() {
  try {
    fence_.wait(fence_.signalled());
  } catch (const Error&) {
    return;  // A device that is lost uses nothing any more.
  }
}

CommandList::Storage CommandList::take_storage() {
  Storage storage;
  if (storage_.size() < most_lists &&
      (storage_.empty() || fence_.completed() < storage_.front().done_at)) {
    check(
        device_->CreateCommandAllocator(list_type, IID_PPV_ARGS(storage.allocator.GetAddressOf())),
        "make a command list", device_);
    storage.arena = allocate(device_, Memory::upload, arena_bytes);
    return storage;
  }
  fence_.wait(storage_.front().done_at);
  storage = std::move(storage_.front());
  storage_.pop_front();
  check(storage.allocator->Reset(), "reuse a command list", device_);
  return storage;
}

void CommandList::open() {
  ID3D12CommandAllocator* allocator = storage_.emplace_back(take_storage()).allocator.Get();
  check(list_ ? list_->Reset(allocator, nullptr)
              : device_->CreateCommandList(0, list_type, allocator, nullptr,
                                           IID_PPV_ARGS(list_.GetAddressOf())),
        "start a command list", device_);
  is_open_ = true;
  ++lists_;
  commands_ = reserved_ = 0;
}

CommandList::Room CommandList::reserve(std::uint64_t size) {
  if (is_open_ && (commands_ >= most_commands || reserved_ + size > arena_bytes)) submit();
  if (!is_open_) open();
  Resource& arena = *storage_.back().arena;
  const std::uint64_t offset = reserved_;
  reserved_ += round_up(size, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);
  return {{arena.host + offset, size}, arena, offset};
}

// A buffer decays to the common state when a list ends. Its first use in the next promotes it.
void CommandList::use(Resource& resource, D3D12_RESOURCE_STATES state) {
  const D3D12_RESOURCE_STATES before = std::exchange(resource.state, state);
  if (std::exchange(resource.list, lists_) != lists_ || before == state) return;
  D3D12_RESOURCE_BARRIER& barrier = barriers_.emplace_back();
  barrier.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION;
  barrier.Transition = {resource.buffer.Get(), D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before,
                        state};
}

// Every other hazard changes a state, but for two copies to one buffer, which are always in order.
ID3D12GraphicsCommandList& CommandList::begin() {
  if (std::exchange(waits_, false)) barriers_.push_back({.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV});
  if (!barriers_.empty()) list_->ResourceBarrier(barriers_.size(), barriers_.data());
  barriers_.clear();
  ++commands_;
  return *list_.Get();
}

std::uint64_t CommandList::submit() {
  if (!std::exchange(is_open_, false)) return fence_.signalled();
  // A list that fails to close can never be reset, and its commands are lost with it.
  if (FAILED(list_->Close())) {
    list_.Reset();
    check(DXGI_ERROR_DRIVER_INTERNAL_ERROR, "record its commands", device_);
  }
  ID3D12CommandList* const list = list_.Get();
  queue_->ExecuteCommandLists(1, &list);
  return storage_.back().done_at = fence_.signal(queue_.Get());
}

}  // namespace weft::d3d12
