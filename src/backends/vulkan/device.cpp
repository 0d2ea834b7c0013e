#include "backends/vulkan/device.hpp"

#include <utility>

#include "backends/vulkan/native.hpp"
#include "backends/vulkan/surface.hpp"
#include "base/format.hpp"

namespace weft::vulkan {
namespace {

Purpose purpose_of(Memory memory) {
  return memory == Memory::device ? Purpose::device : Purpose::host;
}

}  // namespace

Device::Device(const Instance& instance, const Adapter& adapter) : context_(instance, adapter) {
  if (!adapter.info.graphics) return;
  graphics_.emplace(pool_, queue_, textures_.emplace(pool_, queue_));
}

hal::Traits Device::traits() const {
  return {.needs_barriers = true,
          .has_variants = true,
          .has_indirect = true,
          .argument_bytes = 4096,
          .code_identity = context_.adapter.code_identity};
}

NativeHandles Device::native() const {
  return {.device = reinterpret_cast<std::uintptr_t>(context_.adapter.handle),
          .context = reinterpret_cast<std::uintptr_t>(context_.api.device),
          .queue = reinterpret_cast<std::uintptr_t>(context_.queues.front()),
          .instance = reinterpret_cast<std::uintptr_t>(context_.instance.handle),
          .queue_family = context_.adapter.queue_family};
}

std::unique_ptr<hal::Surface> Device::surface(const NativeWindow& window) {
  if (!textures_ || !context_.adapter.has_swapchains) {
    fail(ErrorCode::unsupported, "surface: {} cannot show frames in a window",
         context_.adapter.info.name);
  }
  return make_surface(context_, *textures_, queue_, window);
}

std::optional<hal::Allocation> Device::allocate(Memory memory, std::uint64_t size) {
  return allocator_.allocate(purpose_of(memory), size);
}

void Device::free(Memory memory, const hal::Allocation& allocation) {
  allocator_.free(purpose_of(memory), allocation);
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& options) {
  Code code = vulkan::compile(context_.adapter, *module, options);
  auto program = std::make_unique<Program>(context_, code);
  require_no_validation_message();
  return {.program = std::move(program), .code = code.to_bytes()};
}

hal::Compiled Device::compile_native(const hal::NativeCode& native) {
  std::optional<Code> code = vulkan::compile_native(context_.adapter, native);
  if (!code) return {};
  auto program = std::make_unique<Program>(context_, *code);
  require_no_validation_message();
  return {.program = std::move(program), .code = code->to_bytes()};
}

std::unique_ptr<hal::Program> Device::load(std::string_view code) {
  try {
    Code saved = Code::from_bytes(code);
    return std::make_unique<Program>(context_, saved);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::device_lost) throw;
    return nullptr;
  }
}

std::unique_ptr<hal::Recording> Device::record() {
  return std::make_unique<Recording>(pool_, queue_);
}

std::unique_ptr<hal::Timestamp> Device::timestamp() {
  const Query query = queries_.take();
  queue_.open().timestamp(query);
  return std::make_unique<Timestamp>(queries_, query, queue_.submit());
}

bool Device::copy_ahead(const hal::Range& destination, const hal::Range& source) {
  if (context_.queues.size() < 2) return false;
  if (!ahead_) ahead_.emplace(pool_, context_.queues.back());
  ahead_->copy(destination, source);
  ahead_->tickets().wait(ahead_->signal());
  return true;
}

}  // namespace weft::vulkan
