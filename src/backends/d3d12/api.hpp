#pragma once

// MinGW's headers otherwise get the methods that return structures wrong.
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#include "base/windows/api.hpp"

// These need windows.h first.
#include <d3d12.h>
#include <dxgi1_6.h>
#include <wrl/client.h>

#include <string_view>

namespace weft::d3d12 {

using Microsoft::WRL::ComPtr;

/// The entry points of d3d12.dll and dxgi.dll.
struct Api {
  HRESULT(WINAPI* create_factory)(REFIID, void**) = nullptr;
  PFN_D3D12_CREATE_DEVICE create_device = nullptr;
  decltype(&D3D12SerializeRootSignature) serialize_root_signature = nullptr;
};

/// Loads both libraries once; an `unsupported` error if either is missing.
const Api& api();

/// Throws the `Error` for a failed call, which was to do `action`. It is `device_lost`, with the
/// reason, if `device` has been removed.
void check(HRESULT result, std::string_view action, ID3D12Device* device = nullptr);

/// The bytes of a blob, which may be null.
std::string_view bytes_of(ID3DBlob* blob);

}  // namespace weft::d3d12
