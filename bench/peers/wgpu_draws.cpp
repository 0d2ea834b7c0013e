// The sprites through wgpu-native's C API, in one render pass. It is timed with each sprite as an
// immediate, and again with all in one uniform buffer that a dynamic offset picks from.

#include <cstring>

#include "bench/peers/relay.hpp"
#include "bench/peers/sprites.hpp"
#include "bench/peers/wgpu_peer.hpp"
#include "cli/bench/row.hpp"

namespace weft::benchmark {
namespace {

constexpr WGPUExtent3D extent{sprite_target_side, sprite_target_side, 1};

/// With no `group`, the sprite is an immediate.
WGPURenderPipeline make_pipeline(WGPUDevice device, WGPUBindGroupLayout group) {
  std::string text(embedded_text(kernel_files(), "sprite.wgsl"));
  WGPUPipelineLayoutDescriptor layout{.immediateSize = sizeof(Sprite)};
  if (group != nullptr) {
    constexpr std::string_view immediate = "var<immediate>";
    text.replace(text.find(immediate), immediate.size(), "@group(0) @binding(0) var<uniform>");
    layout = {.bindGroupLayoutCount = 1, .bindGroupLayouts = &group};
  }
  WGPUShaderModule module = load_shader(device, text);
  const WGPUColorTargetState target{.format = WGPUTextureFormat_RGBA8Unorm,
                                    .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{
      .module = module, .entryPoint = {"paint", WGPU_STRLEN}, .targetCount = 1, .targets = &target};
  const WGPURenderPipelineDescriptor pipeline{
      .layout = wgpuDeviceCreatePipelineLayout(device, &layout),
      .vertex = {.module = module, .entryPoint = {"place", WGPU_STRLEN}},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = &fragment};
  return wgpuDeviceCreateRenderPipeline(device, &pipeline);
}

class Target {
 public:
  explicit Target(WGPUDevice device) : device_(device), queue_(wgpuDeviceGetQueue(device)) {
    const WGPUTextureDescriptor texture{
        .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc,
        .dimension = WGPUTextureDimension_2D,
        .size = extent,
        .format = WGPUTextureFormat_RGBA8Unorm,
        .mipLevelCount = 1,
        .sampleCount = 1};
    texture_ = wgpuDeviceCreateTexture(device, &texture);
    view_ = wgpuTextureCreateView(texture_, nullptr);
  }

  /// Times passes whose draws `record` makes, and prints the line for `peer`.
  template <class Record>
  void measure(const char* peer, std::uint32_t count, WGPURenderPipeline pipeline,
               const Record& record) const {
    const WGPURenderPassColorAttachment color{.view = view_,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store};
    const WGPURenderPassDescriptor targets{.colorAttachmentCount = 1, .colorAttachments = &color};
    const auto submit = [&] {
      WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
      WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &targets);
      wgpuRenderPassEncoderSetPipeline(pass, pipeline);
      record(pass, queue_);
      wgpuRenderPassEncoderEnd(pass);
      wgpuRenderPassEncoderRelease(pass);
      finish(queue_, encoder);
    };
    const double time = relay_milliseconds(submit, [&] { wgpuDevicePoll(device_, 1, nullptr); });
    print_version(peer);
    print_time(peer, "draws", count, time, wrong_sprite_texels(read(), count) == 0);
  }

 private:
  std::vector<std::uint32_t> read() const {
    const WGPUBufferDescriptor host{.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                    .size = std::uint64_t{4} * extent.width * extent.height};
    const WGPUTexelCopyTextureInfo from{.texture = texture_, .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferInfo to{{0, 4 * extent.width, extent.height},
                                     wgpuDeviceCreateBuffer(device_, &host)};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
    finish(queue_, encoder);
    return read_words(device_, to.buffer);
  }

  WGPUDevice device_;
  WGPUQueue queue_;
  WGPUTexture texture_;
  WGPUTextureView view_;
};

void with_immediates(WGPUDevice device, const std::vector<Sprite>& sprites) {
  const auto record = [&](WGPURenderPassEncoder pass, WGPUQueue /*queue*/) {
    for (const Sprite& sprite : sprites) {
      wgpuRenderPassEncoderSetImmediates(pass, 0, &sprite, sizeof sprite);
      wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
    }
  };
  Target(device).measure("wgpu-native", sprites.size(), make_pipeline(device, nullptr), record);
}

void with_offsets(WGPUDevice device, const std::vector<Sprite>& sprites) {
  WGPULimits limits{};
  wgpuDeviceGetLimits(device, &limits);
  const std::uint32_t stride =
      std::max<std::uint32_t>(limits.minUniformBufferOffsetAlignment, sizeof(Sprite));
  std::vector<std::byte> packed(sprites.size() * stride);
  const WGPUBufferDescriptor uniforms{.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                      .size = packed.size()};
  const WGPUBindGroupLayoutEntry slot{
      .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
      .buffer = {.type = WGPUBufferBindingType_Uniform,
                 .hasDynamicOffset = 1,
                 .minBindingSize = sizeof(Sprite)}};
  const WGPUBindGroupLayoutDescriptor layout{.entryCount = 1, .entries = &slot};
  const WGPUBindGroupEntry entry{.buffer = wgpuDeviceCreateBuffer(device, &uniforms),
                                 .size = sizeof(Sprite)};
  const WGPUBindGroupDescriptor binding{.layout = wgpuDeviceCreateBindGroupLayout(device, &layout),
                                        .entryCount = 1,
                                        .entries = &entry};
  WGPUBindGroup group = wgpuDeviceCreateBindGroup(device, &binding);
  const auto record = [&](WGPURenderPassEncoder pass, WGPUQueue queue) {
    std::uint32_t offset = 0;
    for (const Sprite& sprite : sprites) {
      std::memcpy(&packed[offset], &sprite, sizeof sprite);
      wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 1, &offset);
      wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
      offset += stride;
    }
    wgpuQueueWriteBuffer(queue, entry.buffer, 0, packed.data(), packed.size());
  };
  Target(device).measure("wgpu-native, dynamic offsets", sprites.size(),
                         make_pipeline(device, binding.layout), record);
}

}  // namespace

void wgpu_draws(WGPUDevice device, std::uint32_t count) {
  const std::vector<Sprite> sprites = make_sprites(count);
  with_immediates(device, sprites);
  with_offsets(device, sprites);
}

}  // namespace weft::benchmark
