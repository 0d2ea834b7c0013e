#pragma once

#include <memory>
#include <vector>

#include "backends/d3d12/api.hpp"
#include "backends/d3d12/compiler.hpp"
#include "weft/adapter.hpp"

namespace weft::d3d12 {

/// A device that can be opened.
struct Adapter {
  ComPtr<IDXGIAdapter1> handle;
  AdapterInfo info;
  std::shared_ptr<const Compiler> compiler;
};

/// All that DXGI lists, the fastest first, whether or not they have Direct3D 12.
std::vector<ComPtr<IDXGIAdapter1>> list_adapters();

/// Asks what an adapter can do. An error that names it says why it cannot be used.
Adapter describe(const ComPtr<IDXGIAdapter1>& handle);

/// The process's one device on an adapter.
ComPtr<ID3D12Device> create_device(IDXGIAdapter1* adapter);

}  // namespace weft::d3d12
