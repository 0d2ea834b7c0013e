#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "backends/check/device.hpp"
#include "device/device_state.hpp"
#include "hal/channel.hpp"
#include "weft/executor.hpp"

// Devices and a job that fail on demand.

namespace weft::test {

using Words = std::vector<std::uint32_t>;

/// Where a failure can be injected. `copy` is an upload or a download, and `wait` follows each.
enum class Site : std::uint8_t { encode, compile, allocate, copy, dispatch, wait, decode };

/// One failure, at the nth pass of a site on any of the devices that share it.
struct Fault {
  Site site = Site::encode;
  ErrorCode code = ErrorCode::internal;
  std::atomic<int> passes = -1;  ///< Before it; negative for none.
  std::atomic<bool> fired = false;

  void pass(Site here) {
    if (here != site || passes-- != 0) return;
    fired = true;
    throw Error(code, "injected");
  }
};

/// What a rigged device is told, and what it has seen.
struct Rig {
  std::shared_ptr<Fault> fault = std::make_shared<Fault>();
  std::uint64_t free_bytes = 1 << 30;  ///< That it reports.
  std::uint64_t real_bytes = 1 << 30;  ///< Past which allocations fail.
  bool has_channels = true;
  std::chrono::microseconds per_group{};  ///< Added to each dispatch.

  std::atomic<std::uint64_t> held = 0, peak = 0, most_groups = 0;
  std::atomic<int> compiles = 0;
  std::string source;  ///< Of the last kernel.
  hal::ProgramOptions options;
};

/// The interpreter, behind a driver that does as its `Rig` says.
class RiggedDriver final : public hal::Device, public hal::Encoder, public hal::Streaming {
 public:
  explicit RiggedDriver(std::shared_ptr<Rig> rig) : rig_(std::move(rig)) {}

  hal::Traits traits() const override { return {}; }
  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override {
    rig_->fault->pass(Site::allocate);
    if (memory != Memory::device) return inner_.allocate(memory, size);
    if (rig_->held + size > rig_->real_bytes) return std::nullopt;
    rig_->peak = std::max(rig_->peak.load(), rig_->held += size);
    return inner_.allocate(memory, size);
  }
  void free(Memory memory, const hal::Allocation& allocation) override {
    if (memory == Memory::device) rig_->held -= allocation.size;
    inner_.free(memory, allocation);
  }
  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override {
    rig_->fault->pass(Site::compile);
    const std::lock_guard lock(mutex_);
    ++rig_->compiles;
    rig_->source = module->source.text;
    rig_->options = options;
    return inner_.compile(std::move(module), options);
  }
  hal::Encoder& queue() override { return *this; }
  std::unique_ptr<hal::Timestamp> timestamp() override { return inner_.timestamp(); }
  hal::Ticket signal() override { return ++ticket_; }
  hal::Ticket completed() override { return ticket_; }
  void wait(hal::Ticket /*ticket*/) override { rig_->fault->pass(Site::wait); }

  void dispatch(const hal::Dispatch& dispatch) override {
    rig_->fault->pass(Site::dispatch);
    rig_->most_groups = std::max<std::uint64_t>(rig_->most_groups, dispatch.groups[0]);
    std::this_thread::sleep_for(dispatch.groups[0] * rig_->per_group);
    inner_.queue().dispatch(dispatch);
  }
  void copy(const hal::Range& to, const hal::Range& from) override {
    rig_->fault->pass(Site::copy);
    inner_.queue().copy(to, from);
  }
  void fill(const hal::Range& to, std::byte value) override { inner_.queue().fill(to, value); }

  std::unique_ptr<hal::Channel> open_channel() override {
    return rig_->has_channels ? std::make_unique<Channel>(*rig_->fault) : nullptr;
  }
  std::uint64_t free_bytes() override { return rig_->free_bytes; }

 private:
  /// Copies as late as it may.
  class Channel final : public hal::Channel {
   public:
    explicit Channel(Fault& fault) : fault_(fault) {}
    void copy(const hal::Range& to, const hal::Range& from) override {
      fault_.pass(Site::copy);
      copies_.emplace_back(to, from);
    }
    void wait() override {
      const auto copies = std::exchange(copies_, {});
      fault_.pass(Site::wait);
      for (const auto& [to, from] : copies) {
        std::copy_n(reinterpret_cast<const std::byte*>(from.handle + from.offset), from.size,
                    reinterpret_cast<std::byte*>(to.handle + to.offset));
      }
    }
    void wait_for_queue() override { fault_.pass(Site::wait); }

   private:
    Fault& fault_;
    std::vector<std::pair<hal::Range, hal::Range>> copies_;
  };

  std::shared_ptr<Rig> rig_;
  check::Device inner_{{}};
  std::mutex mutex_;
  std::atomic<hal::Ticket> ticket_ = 0;
};

inline Device open_rigged(const std::shared_ptr<Rig>& rig, const std::string& id = "rig:0") {
  AdapterInfo info = open_device("check").info();
  info.id = id;
  return detail::adopt_device(info, std::make_unique<RiggedDriver>(rig));
}

inline constexpr const char* triple_source = R"(
  var<storage, read> input: array<u32>;  // One for each item.
  var<storage, read_write> output: array<u32>; /* The /* same. */ */
  @compute @workgroup_size(32) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&input) { output[id.x] += 3 * input[id.x] + 1; }
  })";

inline Words counting(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

inline Words tripled(std::size_t count) {
  Words words = counting(count);
  for (std::uint32_t& word : words) word = 3 * word + 1;
  return words;
}

/// Gives `tripled(count)`.
struct Triple : Job<std::uint32_t> {
  explicit Triple(std::uint64_t items) : count(items) {}

  std::string label() const override { return "triple"; }
  std::uint64_t size() const override { return count; }
  ItemBytes item_bytes(std::uint64_t index) const override {
    return {index == huge_item ? std::uint64_t{1} << 32 : 4, 4};
  }
  void encode(Batch& batch) const override {
    fault->pass(Site::encode);
    const auto [first, items] = batch.span();
    const std::span<std::uint32_t> input = batch.stage<std::uint32_t>("input", items);
    std::iota(input.begin(), input.end(), first);
    batch.output<std::uint32_t>("output", items);
    batch.dispatch(source, {.threads = items}, options);
  }
  Words decode(const BatchResult& result) const override {
    fault->pass(Site::decode);
    return result.read<std::uint32_t>("output");
  }
  std::optional<Words> cpu_fallback(BatchSpan span) const override {
    if (!in_cpp) return std::nullopt;
    in_cpp(span);
    Words words;
    for (std::uint64_t i = span.first; i < span.end(); ++i) words.push_back(3 * i + 1);
    return words;
  }

  std::uint64_t count;
  std::uint64_t huge_item = ~std::uint64_t{0};
  std::string source = triple_source;
  KernelOptions options;
  std::shared_ptr<Fault> fault = std::make_shared<Fault>();
  std::function<void(BatchSpan)> in_cpp;  ///< If set, the job has a C++ fallback that calls it.
};

}  // namespace weft::test
