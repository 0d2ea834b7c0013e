#include "backends/cpu/driver.hpp"

#include "backends/check/driver.hpp"
#include "backends/cpu/api.hpp"
#include "backends/cpu/device.hpp"
#include "base/format.hpp"
#include "weft/threads.hpp"

namespace weft::cpu {
namespace {

class Driver final : public hal::Driver {
 public:
  explicit Driver(Notify notify) : notify_(notify) {}

  // The limits and features are the interpreter's, so that it can stand in for any kernel.
  std::vector<AdapterInfo> adapters() override {
    AdapterInfo info = check::make_driver()->adapters()[0];
    info.backend = Backend::cpu;
    info.kind = DeviceKind::cpu;
    info.name = processor_name();
    info.driver = compiles() ? formatted("LLVM 19, {}", target_->name) : "interpreter";
    info.compute_units = thread_count();
    info.subgroup_size = subgroup_size();
    return {info};
  }

  std::unique_ptr<hal::Device> open(std::size_t /*index*/) override {
    return std::make_unique<Device>(target_, subgroup_size(), notify_);
  }

 private:
  std::uint32_t subgroup_size() const { return target_ != nullptr ? target_->vectors.lanes : 4; }

  Notify notify_;
  const Target* target_ = host_target();
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver(Notify notify) { return std::make_unique<Driver>(notify); }

bool compiles() { return has_llvm() && host_target() != nullptr; }

}  // namespace weft::cpu
