// The relay through wgpu-native's C API, on its Vulkan back end: one compute pass, with the amount
// as an immediate. It is timed with a new bind group for each run, as fresh arguments need, and
// again with two that are kept.

#include <wgpu.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "bench/peers/relay.hpp"
#include "cli/bench/row.hpp"

namespace weft::benchmark {
namespace {

constexpr std::uint64_t bytes = 4 * relay_elements;

WGPUAdapter find_adapter(const std::string& name) {
  WGPUInstance instance = wgpuCreateInstance(nullptr);
  const WGPUInstanceEnumerateAdapterOptions options{.backends = WGPUInstanceBackend_Vulkan};
  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance, &options, nullptr));
  wgpuInstanceEnumerateAdapters(instance, &options, adapters.data());
  for (WGPUAdapter adapter : adapters) {
    WGPUAdapterInfo info{.adapterType = WGPUAdapterType_Unknown};
    wgpuAdapterGetInfo(adapter, &info);
    if (std::string_view(info.device.data, info.device.length) == name) return adapter;
  }
  throw std::runtime_error("wgpu has no device called " + name);
}

WGPUDevice open(WGPUAdapter adapter) {
  const auto immediates = static_cast<WGPUFeatureName>(WGPUNativeFeature_Immediates);
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter, &limits);
  const WGPUDeviceDescriptor wanted{
      .requiredFeatureCount = 1,
      .requiredFeatures = &immediates,
      .requiredLimits = &limits,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous}};
  WGPUDevice device = nullptr;
  const auto keep = [](WGPURequestDeviceStatus, WGPUDevice given, WGPUStringView, void* place,
                       void*) { *static_cast<WGPUDevice*>(place) = given; };
  wgpuAdapterRequestDevice(adapter, &wanted,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback = keep,
                            .userdata1 = static_cast<void*>(&device)});
  if (device == nullptr) throw std::runtime_error("wgpu cannot open the device with immediates");
  return device;
}

class Relay {
 public:
  explicit Relay(WGPUDevice device) : device_(device), queue_(wgpuDeviceGetQueue(device)) {
    const std::string text(embedded_text(kernel_files(), "relay.wgsl"));
    WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                .code = {text.data(), text.size()}};
    const WGPUShaderModuleDescriptor module{.nextInChain = &source.chain};
    const auto entry = [](std::uint32_t binding, WGPUBufferBindingType type) {
      return WGPUBindGroupLayoutEntry{.binding = binding,
                                      .visibility = WGPUShaderStage_Compute,
                                      .buffer = {.type = type, .minBindingSize = 4}};
    };
    const std::array entries{entry(0, WGPUBufferBindingType_ReadOnlyStorage),
                             entry(1, WGPUBufferBindingType_Storage)};
    const WGPUBindGroupLayoutDescriptor group{.entryCount = entries.size(),
                                              .entries = entries.data()};
    layout_ = wgpuDeviceCreateBindGroupLayout(device, &group);
    const WGPUPipelineLayoutDescriptor layout{
        .bindGroupLayoutCount = 1, .bindGroupLayouts = &layout_, .immediateSize = 4};
    const WGPUComputePipelineDescriptor pipeline{
        .layout = wgpuDeviceCreatePipelineLayout(device, &layout),
        .compute = {.module = wgpuDeviceCreateShaderModule(device, &module),
                    .entryPoint = {"main", 4}}};
    pipeline_ = wgpuDeviceCreateComputePipeline(device, &pipeline);
    for (WGPUBuffer& one : buffers_)
      one = buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
    kept_ = {bind(0), bind(1)};
  }

  void submit(std::uint32_t count, bool fresh) const {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
    wgpuComputePassEncoderSetPipeline(pass, pipeline_);
    for (std::uint32_t i = 0; i < count; ++i) {
      WGPUBindGroup group = fresh ? bind(i % 2) : kept_[i % 2];
      wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, nullptr);
      wgpuComputePassEncoderSetImmediates(pass, 0, &i, sizeof i);
      wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
      if (fresh) wgpuBindGroupRelease(group);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    finish(encoder);
  }

  void wait() const { wgpuDevicePoll(device_, 1, nullptr); }

  std::uint32_t result() const {
    WGPUBuffer host = buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffers_[0], 0, host, 0, bytes);
    finish(encoder);
    wgpuBufferMapAsync(host, WGPUMapMode_Read, 0, bytes,
                       {.mode = WGPUCallbackMode_AllowSpontaneous,
                        .callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {}});
    wait();
    std::uint32_t value = 0;
    std::memcpy(&value, wgpuBufferGetConstMappedRange(host, 0, bytes), sizeof value);
    return value;
  }

 private:
  WGPUBuffer buffer(WGPUBufferUsage usage) const {
    const WGPUBufferDescriptor descriptor{.usage = usage, .size = bytes};
    return wgpuDeviceCreateBuffer(device_, &descriptor);
  }

  WGPUBindGroup bind(std::size_t first) const {
    const std::array entries{
        WGPUBindGroupEntry{.binding = 0, .buffer = buffers_[first], .size = bytes},
        WGPUBindGroupEntry{.binding = 1, .buffer = buffers_[1 - first], .size = bytes}};
    const WGPUBindGroupDescriptor group{
        .layout = layout_, .entryCount = entries.size(), .entries = entries.data()};
    return wgpuDeviceCreateBindGroup(device_, &group);
  }

  void finish(WGPUCommandEncoder encoder) const {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue_, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
  }

  WGPUDevice device_;
  WGPUQueue queue_;
  WGPUComputePipeline pipeline_;
  WGPUBindGroupLayout layout_;
  std::array<WGPUBuffer, 2> buffers_{};
  std::array<WGPUBindGroup, 2> kept_{};
};

void run(const std::string& name, std::uint32_t count) {
  WGPUDevice device = open(find_adapter(name));
  const std::uint32_t version = wgpuGetVersion();
  for (const bool fresh : {true, false}) {
    const char* peer = fresh ? "wgpu-native" : "wgpu-native, bind groups kept";
    const Relay relay(device);
    const double time =
        relay_milliseconds([&] { relay.submit(count, fresh); }, [&] { relay.wait(); });
    std::printf("version\t%s\t%u.%u.%u\n", peer, version >> 24, version >> 16 & 255,
                version >> 8 & 255);
    print_relay(peer, count, time, relay.result());
  }
}

}  // namespace
}  // namespace weft::benchmark

int main(int count, char** arguments) {
  return weft::benchmark::relay_main({arguments, arguments + count}, weft::benchmark::run);
}
