#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "backends/d3d12/api.hpp"
#include "weft/buffer.hpp"

namespace weft::d3d12 {

/// A buffer with a heap of its own. The handle of an allocation is the address of one.
struct Resource {
  ComPtr<ID3D12Resource> buffer;
  D3D12_GPU_VIRTUAL_ADDRESS address = 0;  ///< A multiple of 64 KiB.
  std::byte* host = nullptr;
  /// Its state in the command list numbered `list`. Each list finds it in the common state.
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  std::uint64_t list = 0;
};

/// A buffer of whole words that can be in any state; null if there is no room.
std::unique_ptr<Resource> try_allocate(ID3D12Device* device, Memory memory, std::uint64_t size);

/// The same, but an `out_of_memory` error if there is no room.
std::unique_ptr<Resource> allocate(ID3D12Device* device, Memory memory, std::uint64_t size);

/// The resource behind a handle.
inline Resource& resource_of(std::uint64_t handle) { return *reinterpret_cast<Resource*>(handle); }

}  // namespace weft::d3d12
