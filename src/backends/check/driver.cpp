#include "backends/check/driver.hpp"

#include <limits>

#include "backends/check/device.hpp"
#include "base/process.hpp"

namespace weft::check {
namespace {

class Driver final : public hal::Driver {
 public:
  std::vector<AdapterInfo> adapters() override {
    constexpr std::uint32_t any_count = std::numeric_limits<std::uint32_t>::max();
    return {{.backend = Backend::check,
             .kind = DeviceKind::software,
             .name = "Checking interpreter",
             .vendor = "Weft",
             .driver = "built in",
             .memory_bytes = host_memory_bytes(),
             .subgroup_size = interpreter::Options{}.subgroup_size,
             .limits = {.buffer_bytes = host_memory_bytes(),
                        .workgroup_bytes = 256 << 10,
                        .workgroup_invocations = 1024,
                        .workgroup_size = {1024, 1024, 1024},
                        .dispatch_groups = {any_count, any_count, any_count}},
             .features = hal::every_feature}};
  }

  std::unique_ptr<hal::Device> open(std::size_t /*index*/) override {
    return std::make_unique<Device>(interpreter::Options{.strict = true});
  }
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver() { return std::make_unique<Driver>(); }

}  // namespace weft::check
