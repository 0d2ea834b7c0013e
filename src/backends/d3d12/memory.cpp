#include "backends/d3d12/memory.hpp"

#include <algorithm>

#include "base/rounding.hpp"

namespace weft::d3d12 {
namespace {

// Kernels cannot write to the upload and readback heaps, but can to custom ones just like them.
D3D12_HEAP_PROPERTIES heap_for(Memory memory) {
  if (memory == Memory::device) return {.Type = D3D12_HEAP_TYPE_DEFAULT};
  return {.Type = D3D12_HEAP_TYPE_CUSTOM,
          .CPUPageProperty = memory == Memory::upload ? D3D12_CPU_PAGE_PROPERTY_WRITE_COMBINE
                                                      : D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
          .MemoryPoolPreference = D3D12_MEMORY_POOL_L0};
}

}  // namespace

std::unique_ptr<Resource> try_allocate(ID3D12Device* device, Memory memory, std::uint64_t size) {
  const D3D12_HEAP_PROPERTIES heap = heap_for(memory);
  const D3D12_RESOURCE_DESC shape{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                  .Width = round_up(std::max<std::uint64_t>(size, 1), 256),
                                  .Height = 1,
                                  .DepthOrArraySize = 1,
                                  .MipLevels = 1,
                                  .SampleDesc = {.Count = 1},
                                  .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                  .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
  auto made = std::make_unique<Resource>();
  HRESULT result =
      device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &shape, made->state, nullptr,
                                      IID_PPV_ARGS(made->buffer.GetAddressOf()));
  if (SUCCEEDED(result) && memory != Memory::device) {
    result = made->buffer->Map(0, nullptr, reinterpret_cast<void**>(&made->host));
  }
  if (result == E_OUTOFMEMORY) return nullptr;
  check(result, "allocate a buffer", device);
  made->address = made->buffer->GetGPUVirtualAddress();
  return made;
}

std::unique_ptr<Resource> allocate(ID3D12Device* device, Memory memory, std::uint64_t size) {
  std::unique_ptr<Resource> made = try_allocate(device, memory, size);
  if (made == nullptr) check(E_OUTOFMEMORY, "allocate a buffer of its own", device);
  return made;
}

}  // namespace weft::d3d12
