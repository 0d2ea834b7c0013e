#include "backends/d3d12/adapter.hpp"

#include <algorithm>
#include <cstdint>

#include "base/format.hpp"
#include "base/process.hpp"
#include "hal/vendors.hpp"

namespace weft::d3d12 {
namespace {

// Addresses in a buffer have 32 bits, and this also keeps each array under 2^31 elements.
constexpr std::uint64_t most_buffer_bytes =
    (std::uint64_t{1} << 31) - D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;
constexpr UINT microsoft = 0x1414, mesa = 0x10005;

// A runtime that does not know of a feature leaves `data` as it is.
template <class Data>
Data feature(ID3D12Device* device, D3D12_FEATURE which, Data data = {}, Data otherwise = {}) {
  return SUCCEEDED(device->CheckFeatureSupport(which, &data, sizeof data)) ? data : otherwise;
}

std::string driver_version(IDXGIAdapter1* adapter) {
  LARGE_INTEGER version{};
  if (FAILED(adapter->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) return "unknown";
  return formatted("{}.{}.{}.{}", HIWORD(version.HighPart), LOWORD(version.HighPart),
                   HIWORD(version.LowPart), LOWORD(version.LowPart));
}

std::unique_ptr<Compiler> compiler_for(ID3D12Device* device) {
  const auto model = feature<D3D12_FEATURE_DATA_SHADER_MODEL>(device, D3D12_FEATURE_SHADER_MODEL,
                                                              {D3D_SHADER_MODEL_6_0});
  if (model.HighestShaderModel < D3D_SHADER_MODEL_6_0) return load_fxc();
  try {
    return load_dxc();
  } catch (const Error&) {
    return load_fxc();
  }
}

AdapterInfo info_of(const DXGI_ADAPTER_DESC1& description, ID3D12Device* device) {
  const auto options =
      feature<D3D12_FEATURE_DATA_D3D12_OPTIONS>(device, D3D12_FEATURE_D3D12_OPTIONS);
  const bool is_unified =
      feature<D3D12_FEATURE_DATA_ARCHITECTURE>(device, D3D12_FEATURE_ARCHITECTURE).UMA;
  AdapterInfo info{.backend = Backend::d3d12, .name = windows::narrow(description.Description)};
  const bool is_llvmpipe = description.VendorId == mesa || info.name.starts_with("llvmpipe");
  const bool is_software = (description.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0 ||
                           description.VendorId == microsoft || is_llvmpipe;
  info.kind = is_software  ? DeviceKind::software
              : is_unified ? DeviceKind::integrated_gpu
                           : DeviceKind::discrete_gpu;
  info.vendor = hal::vendor_name(description.VendorId);
  info.memory_bytes = description.DedicatedVideoMemory;
  if (info.kind != DeviceKind::discrete_gpu) {
    info.memory_bytes = std::min<std::uint64_t>(info.memory_bytes + description.SharedSystemMemory,
                                                host_memory_bytes());
  }
  info.compute_units = is_software ? host_threads() : 32;  // Direct3D does not say.
  info.subgroup_size = emit::hlsl_subgroup_size;
  info.subnormals = false;
  // These are the same on every device.
  info.limits = {.buffer_bytes = most_buffer_bytes,
                 .workgroup_bytes = emit::hlsl_workgroup_bytes,
                 .workgroup_invocations = 1024,
                 .workgroup_size = {1024, 1024, 64},
                 .dispatch_groups = {65535, 65535, 65535},
                 .loop_iterations = is_llvmpipe ? 65535U : 0U};
  info.features = {.f16 = true,
                   .bf16 = true,
                   .f64 = options.DoublePrecisionFloatShaderOps != FALSE,
                   .int8 = true,
                   .int16 = true,
                   .int64 = true,
                   .subgroups = true,
                   .atomic_f32 = true};
  return info;
}

}  // namespace

std::vector<ComPtr<IDXGIAdapter1>> list_adapters() {
  ComPtr<IDXGIFactory1> factory;
  check(api().create_factory(IID_PPV_ARGS(factory.GetAddressOf())), "list the GPUs");
  ComPtr<IDXGIFactory6> ranking;
  factory->QueryInterface(IID_PPV_ARGS(ranking.GetAddressOf()));
  std::vector<ComPtr<IDXGIAdapter1>> adapters;
  while (true) {
    ComPtr<IDXGIAdapter1> adapter;
    const auto index = static_cast<UINT>(adapters.size());
    const HRESULT result =
        ranking ? ranking->EnumAdapterByGpuPreference(index, DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE,
                                                      IID_PPV_ARGS(adapter.GetAddressOf()))
                : factory->EnumAdapters1(index, adapter.GetAddressOf());
    if (result == DXGI_ERROR_NOT_FOUND) return adapters;
    check(result, "list the GPUs");
    adapters.push_back(adapter);
  }
}

Adapter describe(const ComPtr<IDXGIAdapter1>& handle) {
  DXGI_ADAPTER_DESC1 description{};
  check(handle->GetDesc1(&description), "describe a GPU");
  try {
    const ComPtr<ID3D12Device> device = create_device(handle.Get());
    Adapter adapter{handle, info_of(description, device.Get()), compiler_for(device.Get())};
    adapter.info.driver =
        formatted("{}, {}", driver_version(handle.Get()), adapter.compiler->name());
    return adapter;
  } catch (const Error& error) {
    fail(ErrorCode::unsupported, "{}: {}", windows::narrow(description.Description), error.what());
  }
}

ComPtr<ID3D12Device> create_device(IDXGIAdapter1* adapter) {
  ComPtr<ID3D12Device> device;
  check(api().create_device(adapter, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(device.GetAddressOf())),
        "open the device");
  return device;
}

}  // namespace weft::d3d12
