#pragma once

#include <cstdint>

#include "backends/vulkan/commands.hpp"

namespace weft::benchmark {

/// The parts of Weft's back end that set a peer's work up.
struct RawDevice {
  vulkan::Context context;
  vulkan::Allocator allocator{context};
  vulkan::CommandPool pool{context, allocator};
  vulkan::Stream stream{pool, context.queues.front()};
};

/// Times the work of sprites.hpp, and prints its line.
void raw_draws(RawDevice& device, std::uint32_t count);

}  // namespace weft::benchmark
