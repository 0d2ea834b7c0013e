#include "backends/vulkan/driver.hpp"

#include <algorithm>

#include "backends/vulkan/device.hpp"
#include "base/format.hpp"
#include "hal/fork_guard.hpp"

namespace weft::vulkan {
namespace {

class Driver final : public hal::Driver {
 public:
  explicit Driver(const Instance& instance) : instance_(instance) {
    for (VkPhysicalDevice device :
         enumerate<VkPhysicalDevice>(instance.vkEnumeratePhysicalDevices, instance.handle)) {
      try {
        adapters_.push_back(describe(instance, device));
      } catch (const Error& error) {
        unsuitable_ += formatted("{}{}", unsuitable_.empty() ? "" : "; ", error.what());
      }
    }
    std::stable_sort(adapters_.begin(), adapters_.end(),
                     [](const Adapter& a, const Adapter& b) { return a.info.kind < b.info.kind; });
  }

  std::vector<AdapterInfo> adapters() override {
    fork_guard_.require_same_process("Vulkan");
    if (adapters_.empty()) {
      throw Error(ErrorCode::unsupported,
                  unsuitable_.empty() ? "no Vulkan driver has a device" : unsuitable_);
    }
    std::vector<AdapterInfo> found;
    found.reserve(adapters_.size());
    for (const Adapter& adapter : adapters_) found.push_back(adapter.info);
    return found;
  }

  std::string unsuitable() const override { return unsuitable_; }

  std::unique_ptr<hal::Device> open(std::size_t index) override {
    return std::make_unique<Device>(instance_, adapters_.at(index));
  }

 private:
  Instance instance_;
  std::vector<Adapter> adapters_;  ///< Discrete GPUs first, and software last.
  std::string unsuitable_;
  hal::ForkGuard fork_guard_;
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver() { return make_driver(load_api()); }

std::unique_ptr<hal::Driver> make_driver(const Instance& instance) {
  return std::make_unique<Driver>(instance);
}

}  // namespace weft::vulkan
