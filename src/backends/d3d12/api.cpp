#include "backends/d3d12/api.hpp"

#include <cstdint>

#include "base/format.hpp"
#include "base/library.hpp"

namespace weft::d3d12 {
namespace {

std::string reason_for(HRESULT result) {
  switch (result) {
    case DXGI_ERROR_DEVICE_HUNG: return "a kernel ran past Windows' time limit, or faulted";
    case DXGI_ERROR_DEVICE_REMOVED: return "the GPU was removed, or its driver replaced";
    case DXGI_ERROR_DEVICE_RESET: return "the GPU was reset";
    case DXGI_ERROR_DRIVER_INTERNAL_ERROR: return "the driver failed";
    default:
      return formatted("{} ({:#x})", windows::message_of(result),
                       static_cast<std::uint32_t>(result));
  }
}

bool means_loss(HRESULT result) {
  return result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_HUNG ||
         result == DXGI_ERROR_DEVICE_RESET || result == DXGI_ERROR_DRIVER_INTERNAL_ERROR;
}

}  // namespace

const Api& api() {
  static const Api loaded = [] {
    Api made;
    const Library d3d12("d3d12.dll");
    d3d12.bind(made.create_device, "D3D12CreateDevice");
    d3d12.bind(made.serialize_root_signature, "D3D12SerializeRootSignature");
    Library("dxgi.dll").bind(made.create_factory, "CreateDXGIFactory1");
    return made;
  }();
  return loaded;
}

void check(HRESULT result, std::string_view action, ID3D12Device* device) {
  if (SUCCEEDED(result)) return;
  const HRESULT removal = device != nullptr ? device->GetDeviceRemovedReason() : S_OK;
  const ErrorCode code = FAILED(removal) || means_loss(result) ? ErrorCode::device_lost
                         : result == E_OUTOFMEMORY             ? ErrorCode::out_of_memory
                                                               : ErrorCode::internal;
  fail(code, "Direct3D 12 cannot {}: {}", action, reason_for(FAILED(removal) ? removal : result));
}

std::string_view bytes_of(ID3DBlob* blob) {
  if (blob == nullptr) return {};
  return {static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

}  // namespace weft::d3d12
