#include "backends/d3d12/driver.hpp"

#include <string>
#include <vector>

#include "backends/d3d12/device.hpp"
#include "base/format.hpp"

namespace weft::d3d12 {
namespace {

class Driver final : public hal::Driver {
 public:
  std::vector<AdapterInfo> adapters() override {
    adapters_.clear();
    unsuitable_.clear();
    std::vector<AdapterInfo> found;
    for (const ComPtr<IDXGIAdapter1>& handle : list_adapters()) {
      try {
        found.push_back(adapters_.emplace_back(describe(handle)).info);
      } catch (const Error& error) {
        unsuitable_.append(unsuitable_.empty() ? "" : "; ").append(error.what());
      }
    }
    if (!found.empty()) return found;
    fail(ErrorCode::device_not_found, "{}", unsuitable_.empty() ? "there is no GPU" : unsuitable_);
  }

  std::string unsuitable() const override { return unsuitable_; }

  std::unique_ptr<hal::Device> open(std::size_t index) override {
    return std::make_unique<Device>(adapters_.at(index));
  }

 private:
  std::vector<Adapter> adapters_;
  std::string unsuitable_;
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver() { return std::make_unique<Driver>(); }

}  // namespace weft::d3d12
