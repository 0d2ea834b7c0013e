#pragma once

#include <atomic>

#include "backends/check/device.hpp"
#include "backends/cpu/commands.hpp"
#include "backends/cpu/driver.hpp"

namespace weft::cpu {

/// Host memory and machine code. A kernel that cannot be compiled is interpreted.
class Device final : public check::Device {
 public:
  /// Without a `target`, every kernel is interpreted.
  Device(const Target* target, std::uint32_t subgroup_size, Notify notify)
      : check::Device({.subgroup_size = subgroup_size}), target_(target), notify_(notify) {}

  hal::Traits traits() const override;
  std::optional<hal::Allocation> borrow(std::span<std::byte> bytes, bool writable) override;
  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override;
  std::unique_ptr<hal::Program> load(std::string_view code) override;
  hal::Encoder& queue() override { return queue_; }

 private:
  /// Whether any kernel can be compiled. If not, the user is told why, once.
  bool can_compile();

  const Target* target_;
  Notify notify_;
  std::atomic<bool> has_no_compiler_ = false;
  Encoder queue_;
};

}  // namespace weft::cpu
