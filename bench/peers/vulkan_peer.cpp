// The least that Vulkan needs for the relay: a barrier, push constants and a dispatch for each run,
// through the driver's own entry points, in one command buffer that is used again. Weft's back end
// sets things up, and begins and submits that buffer.

#include "bench/peers/vulkan_peer.hpp"

#include <array>
#include <cstring>

#include "base/format.hpp"
#include "bench/peers/relay.hpp"
#include "cli/bench/row.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::benchmark {
namespace {

using namespace vulkan;

Adapter find_adapter(const Instance& instance, const std::string& name) {
  for (VkPhysicalDevice device :
       enumerate<VkPhysicalDevice>(instance.vkEnumeratePhysicalDevices, instance.handle)) {
    VkPhysicalDeviceProperties properties{};
    instance.vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceName == name) return describe(instance, device);
  }
  fail(ErrorCode::device_not_found, "Vulkan has no device called {}", name);
}

void record(const Context& context, VkCommandBuffer commands, const Program& program,
            std::array<std::vector<std::byte>, 2>& blocks, std::uint32_t amount_offset,
            std::uint32_t count) {
  const Api& api = context.api;
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program.pipeline());
  for (std::uint32_t i = 0; i < count; ++i) {
    std::vector<std::byte>& block = blocks[i % 2];
    std::memcpy(&block[amount_offset], &i, sizeof i);
    api.vkCmdPipelineBarrier(commands, stage, stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
    api.vkCmdPushConstants(commands, context.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, block.size(),
                           block.data());
    api.vkCmdDispatch(commands, 1, 1, 1);
  }
}

// A device is never closed, and may be waited for as the process ends.
RawDevice& open_raw(const std::string& name) {
  const Instance instance = load_api();
  RawDevice& device = *new RawDevice{{instance, find_adapter(instance, name)}};
  std::printf("version\traw Vulkan\t%s\n", device.context.adapter.info.driver.c_str());
  return device;
}

void raw_relay(RawDevice& device, std::uint32_t count) {
  const Context& context = device.context;
  Allocator& allocator = device.allocator;
  Stream& stream = device.stream;
  const std::string text(embedded_text(kernel_files(), "relay.wgsl"));
  const auto module = wgsl::translate({"relay.wgsl", text}, "", {});
  Code code = compile(context.adapter, *module, {});
  const Program program(context, code);

  constexpr std::uint64_t bytes = 4 * relay_elements;
  const hal::Allocation result = allocator.require(Purpose::host, bytes);
  std::array<hal::Argument, 2> buffers;
  for (hal::Argument& one : buffers) {
    one.buffer = {allocator.require(Purpose::device, bytes).handle, 0, bytes};
    one.length = relay_elements;
    stream.fill(one.buffer, std::byte{0});
  }
  stream.tickets().wait(stream.signal());
  std::array<std::vector<std::byte>, 2> blocks;
  const std::array<std::byte, 16> zero{};
  for (std::size_t i = 0; i < 2; ++i) {
    blocks[i].resize(program.arguments().size());
    program.arguments().pack(
        std::array{buffers[i], buffers[1 - i], hal::Argument{.value = zero.data()}}, 0,
        blocks[i].data());
  }

  hal::Ticket ticket = 0;
  const double time = relay_milliseconds(
      [&] {
        record(context, stream.open().handle(), program, blocks, code.module.arguments[2].offset,
               count);
        ticket = stream.signal();
      },
      [&] { stream.tickets().wait(ticket); });
  stream.copy({result.handle, 0, bytes}, buffers[0].buffer);
  stream.tickets().wait(stream.signal());
  std::uint32_t value = 0;
  std::memcpy(&value, result.host + bytes - sizeof value, sizeof value);
  print_time("raw Vulkan", "relay", count, time, value == relay_total(count));
}

}  // namespace
}  // namespace weft::benchmark

int main(int count, char** arguments) {
  using namespace weft::benchmark;
  return peer_main({arguments, arguments + count}, open_raw, raw_relay, raw_draws);
}
