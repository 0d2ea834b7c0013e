#include "device/selection.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "backends/check/device.hpp"
#include "device/device_state.hpp"
#include "device/self_test.hpp"
#include "support/scratch.hpp"

namespace weft::detail {
namespace {

using ir::Op;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// An operation that a compiler gets wrong, and the one that it takes it for.
using Mistake = std::pair<Op, Op>;
constexpr Mistake no_mistake{Op::add, Op::add};

class MistakenDevice final : public check::Device {
 public:
  explicit MistakenDevice(Mistake mistake) : Device({}), mistake_(std::move(mistake)) {}

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override {
    ir::walk(*module, [&](ir::Node& node) {
      if (node.op == mistake_.first) node.op = mistake_.second;
    });
    return Device::compile(std::move(module), options);
  }

 private:
  Mistake mistake_;
};

Device make_device(Backend backend, DeviceKind kind, Mistake mistake = no_mistake,
                   const std::string& driver = "1.0") {
  AdapterInfo info = open_device("check").info();
  info.id = std::string(name_of(backend)) + ":0";
  info.backend = backend;
  info.kind = kind;
  info.driver = driver;
  return adopt_device(info, std::make_unique<MistakenDevice>(mistake));
}

// A machine with a CPU, and at most one device for each other back end.
class Machine : public testing::Test, public Catalog {
 protected:
  Machine() { add(Backend::cpu, DeviceKind::cpu); }

  void add(Backend backend, DeviceKind kind = DeviceKind::discrete_gpu,
           Mistake mistake = no_mistake) {
    devices[backend] = make_device(backend, kind, mistake);
  }
  std::string best(const DevicePreference& preference = {}) {
    return open_best(*this, preference, failures).info().id;
  }

  bool may_have_gpu() override { return shows_gpu; }
  std::vector<AdapterInfo> adapters(Backend backend) override {
    started.push_back(backend);
    if (!devices.contains(backend)) return {};
    return {devices[backend].info()};
  }
  std::string reason(Backend /*backend*/) override { return "absent"; }
  Device open(Backend backend, const std::string& /*id*/) override { return devices.at(backend); }

  test::ScratchFolder cache;
  test::ScratchVariable variable{"WEFT_CACHE_DIR", cache.path()};
  std::map<Backend, Device> devices;
  std::vector<Backend> started;
  std::string failures;
  bool shows_gpu = true;
};

TEST_F(Machine, AutoPrefersEachBackEndToThoseAfterIt) {
  EXPECT_EQ(best(), "cpu:0");
  for (const Backend backend : {Backend::opencl, Backend::vulkan, Backend::d3d12, Backend::metal,
                                Backend::hip, Backend::cuda}) {
    add(backend);
    EXPECT_EQ(best(), std::string(name_of(backend)) + ":0");
    EXPECT_EQ(started.back(), backend);
  }
  EXPECT_EQ(failures, "");
}

TEST_F(Machine, AutoPrefersAnyRealGpuToASoftwareDevice) {
  add(Backend::d3d12, DeviceKind::software);
  add(Backend::vulkan, DeviceKind::software);
  EXPECT_EQ(best(), "cpu:0");
  add(Backend::opencl, DeviceKind::integrated_gpu);
  EXPECT_EQ(best(), "opencl:0");
}

TEST_F(Machine, AutoStartsNoSlowDriverWithoutAGpu) {
  shows_gpu = false;
  EXPECT_EQ(best(), "cpu:0");
  EXPECT_THAT(started, ElementsAre(Backend::cuda, Backend::cpu));
}

TEST_F(Machine, AutoPassesOverAWrongDeviceThatCanStillBeAskedFor) {
  add(Backend::hip, DeviceKind::discrete_gpu, {Op::floor, Op::trunc});
  add(Backend::vulkan);
  EXPECT_EQ(best(), "vulkan:0");
  EXPECT_THAT(failures, HasSubstr("hip:0 failed its self-test of float arithmetic"));
  EXPECT_EQ(best({.backends = {Backend::hip}}), "hip:0");
}

TEST_F(Machine, TheSelfTestNamesWhatIsWrong) {
  for (const auto& [mistake, subject] : std::vector<std::pair<Mistake, std::string>>{
           {{Op::remainder, Op::bit_and}, "integer arithmetic"},
           {{Op::atomic_add, Op::atomic_max}, "workgroup atomics"},
           {{Op::workgroup_inclusive_add, Op::workgroup_exclusive_add}, "workgroup scans"}}) {
    const Device device = make_device(Backend::metal, DeviceKind::integrated_gpu, mistake, subject);
    EXPECT_THAT([&] { require_trusted(device); }, ThrowsMessage<Error>(HasSubstr(subject)));
  }
}

TEST_F(Machine, TheSelfTestRunsOnceForEachVersionOfADriver) {
  const auto verdict = [](Mistake mistake, const std::string& driver) {
    const Device device = make_device(Backend::hip, DeviceKind::discrete_gpu, mistake, driver);
    bool passes = true;
    try {
      require_trusted(device);
    } catch (const Error&) {
      passes = false;
    }
    return std::tuple(passes, device.statistics().kernels_compiled);
  };
  const Mistake wrong{Op::floor, Op::ceil};
  EXPECT_EQ(verdict(wrong, "6.2"), std::tuple(false, 1));
  EXPECT_EQ(verdict(wrong, "6.2"), std::tuple(false, 0));
  EXPECT_EQ(verdict(no_mistake, "6.3"), std::tuple(true, 1));
  EXPECT_EQ(verdict(no_mistake, "6.3"), std::tuple(true, 0));
}

}  // namespace
}  // namespace weft::detail
