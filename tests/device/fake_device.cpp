#include "device/fake_device.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>

#include "backends/check/device.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/textures/lower_textures.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "device/device_state.hpp"

namespace weft::test {
namespace {

constexpr std::array<std::uint32_t, 3> most_groups = {64, 4, 2};
constexpr std::uint64_t most_stored = 1 << 30;

/// Work for the interpreter; an empty step is a barrier.
using Step = std::function<void(hal::Encoder&)>;

Step step_of(const hal::Dispatch& dispatch) {
  std::vector<hal::Argument> arguments(dispatch.arguments.begin(), dispatch.arguments.end());
  std::vector<std::vector<std::byte>> values;
  values.reserve(arguments.size());
  for (const hal::Argument& argument : arguments) {
    values.emplace_back(argument.value,
                        argument.value + (argument.value ? argument.buffer.size : 0));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) EXPECT_LE(dispatch.groups[axis], most_groups[axis]);
  return [=](hal::Encoder& encoder) mutable {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].value != nullptr) arguments[i].value = values[i].data();
    }
    encoder.dispatch({dispatch.program, dispatch.groups, arguments});
  };
}

/// Serves as the queue, too.
class Steps final : public hal::Recording {
 public:
  Steps(FakeState& state, Steps* queue) : state_(state), queue_(queue) {}

  void dispatch(const hal::Dispatch& dispatch) override {
    dispatches_.push_back(steps.size());
    steps.push_back(step_of(dispatch));
  }
  void copy(const hal::Range& to, const hal::Range& from) override {
    steps.emplace_back([=](hal::Encoder& encoder) { encoder.copy(to, from); });
  }
  void fill(const hal::Range& to, std::byte value) override {
    steps.emplace_back([=](hal::Encoder& encoder) { encoder.fill(to, value); });
  }
  void barrier() override {
    ++state_.barriers;
    steps.emplace_back();
  }
  void finish() override {
    if (state_.refuses_recordings) throw Error(ErrorCode::out_of_memory, "no room to record");
    ++state_.recordings;
  }
  void update(std::size_t index, const hal::Dispatch& dispatch) override {
    ++state_.updates;
    steps.at(dispatches_.at(index)) = step_of(dispatch);
  }
  void replay() override { queue_->steps.insert(queue_->steps.end(), steps.begin(), steps.end()); }

  std::vector<Step> steps;

 private:
  FakeState& state_;
  Steps* queue_;
  std::vector<std::size_t> dispatches_;
};

class FakeDevice final : public hal::Device {
 public:
  explicit FakeDevice(std::shared_ptr<FakeState> state) : state_(std::move(state)) {}

  hal::Traits traits() const override {
    return {.needs_barriers = true,
            .has_variants = true,
            .argument_bytes = 512,
            .code_identity = "fake"};
  }

  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override {
    if (memory == Memory::device && allocated_ + size > state_->device_bytes) return std::nullopt;
    ++state_->allocations;
    hal::Allocation allocation = *inner_.allocate(memory, size > most_stored ? 1 : size);
    allocation.size = size;
    if (size <= most_stored) std::fill_n(allocation.host, size, std::byte{0xCD});
    if (memory != Memory::device) return allocation;
    allocated_ += size;
    allocation.host = nullptr;
    return allocation;
  }

  void free(Memory memory, const hal::Allocation& allocation) override {
    if (memory == Memory::device) allocated_ -= allocation.size;
    inner_.free(memory, {.host = reinterpret_cast<std::byte*>(allocation.handle),
                         .size = allocation.size > most_stored ? 1 : allocation.size});
  }

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override {
    {
      const std::lock_guard lock(mutex_);
      state_->variants.push_back(options.variant);
    }
    std::string code = options.variant.split_grid ? "" : module->source.text;
    if (options.variant.split_grid) passes::offset_grid(*module);
    return {inner_.compile(std::move(module), options).program, std::move(code)};
  }

  /// The saved code is the source, so only one without overrides and with one entry point loads.
  std::unique_ptr<hal::Program> load(std::string_view code) override {
    if (code.empty() || code.find("override") != code.npos) return nullptr;
    if (code.find("@compute") != code.rfind("@compute")) return nullptr;
    std::unique_ptr<ir::Module> module = wgsl::translate({"saved", std::string(code)});
    passes::lower_textures(*module);
    messages::record_messages(*module);
    return inner_.compile(std::move(module), {}).program;
  }

  hal::Encoder& queue() override { return queue_; }
  std::unique_ptr<hal::Recording> record() override {
    return std::make_unique<Steps>(*state_, &queue_);
  }
  std::unique_ptr<hal::Timestamp> timestamp() override { return inner_.timestamp(); }
  bool copy_ahead(const hal::Range& to, const hal::Range& from) override {
    ++state_->copies_ahead;
    inner_.queue().copy(to, from);
    return true;
  }

  hal::Ticket signal() override {
    const std::lock_guard lock(mutex_);
    ++state_->signals;
    submitted_.push_back(std::exchange(queue_.steps, {}));
    return completed_ + submitted_.size();
  }
  hal::Ticket completed() override {
    const std::lock_guard lock(mutex_);
    if (state_->lost) throw Error(ErrorCode::device_lost, "it was unplugged");
    return completed_;
  }
  void wait(hal::Ticket ticket) override {
    const std::lock_guard lock(mutex_);
    if (state_->lost) throw Error(ErrorCode::device_lost, "it was unplugged");
    for (; completed_ < ticket; ++completed_) {
      run(submitted_.at(0));
      submitted_.pop_front();
    }
  }

 private:
  void run(const std::vector<Step>& steps) {
    for (auto first = steps.begin(); first != steps.end();) {
      const auto end = std::find(first, steps.end(), nullptr);
      for (auto step = end; step != first; ++state_->commands_run) (*--step)(inner_.queue());
      first = end == steps.end() ? end : end + 1;
    }
  }

  std::shared_ptr<FakeState> state_;
  check::Device inner_{{}};
  Steps queue_{*state_, nullptr};
  std::uint64_t allocated_ = 0;
  std::mutex mutex_;
  std::deque<std::vector<Step>> submitted_;
  hal::Ticket completed_ = 0;
};

}  // namespace

Device open_fake(const std::shared_ptr<FakeState>& state) {
  AdapterInfo info = open_device("cpu").info();
  info.id = "fake:0";
  info.limits.buffer_bytes = std::uint64_t{1} << 40;
  info.limits.dispatch_groups = most_groups;
  info.features.f64 = false;
  return detail::adopt_device(info, std::make_unique<FakeDevice>(state));
}

}  // namespace weft::test
