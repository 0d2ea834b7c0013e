#pragma once

#include <atomic>

#include "backends/check/commands.hpp"
#include "hal/device.hpp"
#include "interpreter/interpreter.hpp"

namespace weft::check {

/// Host memory and the interpreter. Work is complete as soon as it is queued.
class Device : public hal::Device {
 public:
  explicit Device(const interpreter::Options& options) : options_(options) {}

  hal::Traits traits() const override { return {}; }
  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size) override;
  void free(Memory memory, const hal::Allocation& allocation) override;
  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override;
  hal::Encoder& queue() override { return queue_; }
  std::unique_ptr<hal::Timestamp> timestamp() override;
  hal::Ticket signal() override { return ++signalled_; }
  hal::Ticket completed() override { return signalled_; }
  void wait(hal::Ticket /*ticket*/) override {}

 private:
  interpreter::Options options_;
  Encoder queue_;
  std::uint64_t allocated_ = 0;
  std::atomic<hal::Ticket> signalled_ = 0;
};

}  // namespace weft::check
