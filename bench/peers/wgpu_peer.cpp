// The relay through wgpu-native's C API, on its Vulkan back end: one compute pass, with the amount
// as an immediate. It is timed with a new bind group for each run, as fresh arguments need, and
// again with two that are kept.

#include "bench/peers/wgpu_peer.hpp"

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

WGPUDevice open_wgpu(const std::string& name) {
  WGPUAdapter adapter = find_adapter(name);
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
        .compute = {
            .module = load_shader(device, std::string(embedded_text(kernel_files(), "relay.wgsl"))),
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
    finish(queue_, encoder);
  }

  void wait() const { wgpuDevicePoll(device_, 1, nullptr); }

  std::uint32_t result() const {
    WGPUBuffer host = buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffers_[0], 0, host, 0, bytes);
    finish(queue_, encoder);
    return read_words(device_, host).front();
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

  WGPUDevice device_;
  WGPUQueue queue_;
  WGPUComputePipeline pipeline_;
  WGPUBindGroupLayout layout_;
  std::array<WGPUBuffer, 2> buffers_{};
  std::array<WGPUBindGroup, 2> kept_{};
};

void wgpu_relay(WGPUDevice device, std::uint32_t count) {
  for (const bool fresh : {true, false}) {
    const char* peer = fresh ? "wgpu-native" : "wgpu-native, bind groups kept";
    const Relay relay(device);
    const double time =
        relay_milliseconds([&] { relay.submit(count, fresh); }, [&] { relay.wait(); });
    print_version(peer);
    print_time(peer, "relay", count, time, relay.result() == relay_total(count));
  }
}

}  // namespace

WGPUShaderModule load_shader(WGPUDevice device, const std::string& text) {
  WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                              .code = {text.data(), text.size()}};
  const WGPUShaderModuleDescriptor module{.nextInChain = &source.chain};
  return wgpuDeviceCreateShaderModule(device, &module);
}

void finish(WGPUQueue queue, WGPUCommandEncoder encoder) {
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
  wgpuQueueSubmit(queue, 1, &commands);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
}

std::vector<std::uint32_t> read_words(WGPUDevice device, WGPUBuffer buffer) {
  const std::uint64_t size = wgpuBufferGetSize(buffer);
  wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                     {.mode = WGPUCallbackMode_AllowSpontaneous,
                      .callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {}});
  wgpuDevicePoll(device, 1, nullptr);
  std::vector<std::uint32_t> words(size / 4);
  std::memcpy(words.data(), wgpuBufferGetConstMappedRange(buffer, 0, size), size);
  return words;
}

void print_version(const char* peer) {
  const std::uint32_t version = wgpuGetVersion();
  std::printf("version\t%s\t%u.%u.%u\n", peer, version >> 24, version >> 16 & 255,
              version >> 8 & 255);
}

}  // namespace weft::benchmark

int main(int count, char** arguments) {
  using namespace weft::benchmark;
  return peer_main({arguments, arguments + count}, open_wgpu, wgpu_relay, wgpu_draws);
}
