#include "graphics/pass/pass_state.hpp"

#include <algorithm>
#include <exception>
#include <mutex>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/notice.hpp"

namespace weft {
namespace detail {
namespace {

/// The states that no pass is using. Like devices, they are never destroyed.
struct Idle {
  std::mutex mutex;
  std::vector<PassState*> passes;
};

Idle& idle() {
  static Idle& idle = *new Idle;
  return idle;
}

}  // namespace

PassState::PassState(DeviceState& device) : Bindings(&memory), device_(device) {
  hal::Graphics& graphics = graphics_of(device, "begin_pass");
  native_ = device.queue.locked([&] { return graphics.pass(); });
}

PassState* PassState::begin(std::span<const ColorTarget> colors, const DepthTarget& depth) {
  DeviceState& device = device_of(colors, depth);
  device.queue.require_usable();
  PassState* pass = nullptr;
  {
    const std::lock_guard lock(idle().mutex);
    std::vector<PassState*>& passes = idle().passes;
    const auto found = std::find_if(passes.rbegin(), passes.rend(),
                                    [&](const PassState* one) { return &one->device_ == &device; });
    if (found != passes.rend()) {
      pass = *found;
      passes.erase(found.base() - 1);
    }
  }
  if (pass == nullptr) pass = new PassState(device);
  try {
    pass->exceptions_ = std::uncaught_exceptions();
    pass->targets_.assign(colors, depth, pass->resources_);
    device.queue.locked([&] {
      device.queue.collect(16);
      pass->native_->begin(pass->targets_.lower());
    });
  } catch (...) {
    pass->forget();
    throw;
  }
  return pass;
}

void PassState::finish(PassState* pass, bool queues) {
  try {
    if (queues) pass->queue();
  } catch (...) {
    pass->forget();
    throw;
  }
  pass->forget();
}

bool PassState::is_unwinding() const { return std::uncaught_exceptions() > exceptions_; }

void PassState::queue() {
  // Expressions made from an array since it was given must keep its values too.
  for (const WrittenArray& written : written_) {
    written.array->bind(Access::handle<Device>(&device_), *written.variable);
  }
  indirect_.queue();
  device_.queue.locked([&] {
    resources_.list_uses(device_.uses);
    Profile::Start start = device_.profile.begin();
    device_.queue.use(device_.uses);
    native_->submit();
    device_.profile.end(std::move(start), "render", 0);
  });
  for (const WrittenArray& written : written_) written.array->written(written.bound);
}

void PassState::forget() {
  if (device_.queue.forked()) return;
  is_flushed_ = false;
  indices_ = {};
  pipeline_ = nullptr;
  bound_ = nullptr;
  slots_.clear();
  written_.clear();
  indirect_.clear();
  resources_.rewind({});
  const std::lock_guard lock(idle().mutex);
  idle().passes.push_back(this);
}

}  // namespace detail

namespace {

using detail::PassState;

PassState& open(PassState* pass, std::string_view operation) {
  if (pass == nullptr) detail::refuse_ended(operation);
  return *pass;
}

void end_quietly(PassState* pass) noexcept {
  if (pass == nullptr) return;
  try {
    PassState::finish(pass, !pass->is_unwinding());
  } catch (const std::exception& error) {
    detail::notify(formatted("a render pass was dropped: {}", error.what()));
  }
}

}  // namespace

void detail::refuse_ended(std::string_view operation) {
  fail(ErrorCode::invalid_argument, "{}: the pass has ended, or was never begun", operation);
}

RenderPass begin_pass(std::span<const ColorTarget> colors, const DepthTarget& depth) {
  return detail::Access::handle<RenderPass>(PassState::begin(colors, depth));
}

RenderPass& RenderPass::operator=(RenderPass&& other) noexcept {
  end_quietly(std::exchange(state_, std::exchange(other.state_, nullptr)));
  return *this;
}

RenderPass::~RenderPass() { end_quietly(state_); }

void RenderPass::end() { PassState::finish(&open(std::exchange(state_, nullptr), "end"), true); }

RenderPass& RenderPass::use(const Pipeline& pipeline, Arguments arguments) {
  open(state_, "use").use(pipeline, arguments);
  return *this;
}

RenderPass& RenderPass::set_viewport(const Viewport& viewport) {
  open(state_, "set_viewport").targets().require_within(viewport);
  state_->native().set_viewport(viewport);
  return *this;
}

RenderPass& RenderPass::set_scissor(const Scissor& scissor) {
  open(state_, "set_scissor").targets().require_within(scissor);
  state_->native().set_scissor(scissor);
  return *this;
}

RenderPass& RenderPass::set_stencil_reference(std::uint8_t reference) {
  open(state_, "set_stencil_reference").native().set_stencil_reference(reference);
  return *this;
}

RenderPass& RenderPass::set_blend_constant(const Color& color) {
  open(state_, "set_blend_constant").native().set_blend_constant(color);
  return *this;
}

}  // namespace weft
