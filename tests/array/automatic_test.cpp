#include "array/choice/automatic.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "backends/check/device.hpp"
#include "device/automatic.hpp"
#include "device/device_state.hpp"
#include "support/errors.hpp"
#include "weft/notice.hpp"
#include "weft/ops.hpp"
#include "weft/placement.hpp"

namespace weft::arrays {
namespace {

using testing::Each;
using testing::HasSubstr;

// The checker stands in for a GPU, behind a link whose speed the test sets.
class Automatic : public testing::Test {
 protected:
  void SetUp() override {
    set_default_device(gpu);
    set_placement_handler([this](const Device&, std::string_view text) { reason = text; });
    const auto lock = lock_graph();
    replace_chooser(std::make_unique<Chooser>(machine()));
  }

  void TearDown() override {
    set_placement_handler({});
    set_default_device({});
    const auto lock = lock_graph();
    replace_chooser(nullptr);
  }

  Chooser::Machine machine() {
    return {.cpu = cpu,
            .open_gpu =
                [this] {
                  open = true;
                  return gpu;
                },
            .gpu_is_open = [this] { return open; },
            .measure =
                [this](const Device&) {
                  ++measurements;
                  return link;
                }};
  }

  static Array halves(std::size_t count) { return Array(std::vector<float>(count, 0.5F)); }

  Device cpu = open_device("cpu"), gpu = open_device("check");
  bool open = true;
  int measurements = 0;
  Link link{.upload_rate = 5e9, .readback_rate = 5e9, .latency = 15e-6};
  std::string reason;
};

// A GPU that has neither f64 nor f16.
class AutomaticWithLess : public Automatic {
 protected:
  void SetUp() override {
    AdapterInfo info = gpu.info();
    info.id = testing::UnitTest::GetInstance()->current_test_info()->name();
    info.features.f64 = info.features.f16 = false;
    gpu = detail::adopt_device(info, std::make_unique<check::Device>(interpreter::Options{}));
    set_default_device(gpu);
    x = (halves(100) + 1).eval();
    Automatic::SetUp();
    set_notice_handler([this](std::string_view text) {
      // Without LLVM, the CPU says once that it interprets.
      if (!text.starts_with("kernels on the CPU are interpreted")) notices.emplace_back(text);
    });
  }
  void TearDown() override {
    set_notice_handler({});
    Automatic::TearDown();
  }

  Array x;  ///< It lies on the GPU.
  std::vector<std::string> notices;
};

TEST_F(AutomaticWithLess, WorkThatTheGpuCannotDoGoesToTheCpuWithOneNotice) {
  detail::make_default_automatic();
  const Array other = copy(x).eval(), third = copy(x).eval();
  ASSERT_EQ(third.device(), gpu);
  EXPECT_EQ(sum(astype(x, DType::f64) + 0x1p-40).item<double>(), 150 + 100 * 0x1p-40);
  other[0].assign(astype(third[1], DType::f64) * 2);
  EXPECT_EQ(sum(other).item<float>(), 151.5F);
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("lacks f64, so arrays that need it use")));
}

TEST_F(AutomaticWithLess, AnyFeatureCounts) {
  detail::make_default_automatic();
  EXPECT_EQ(astype(astype(x, DType::f16), DType::f32).to_vector<float>(), std::vector(100, 1.5F));
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("lacks f16")));
}

TEST_F(AutomaticWithLess, ADeviceThatWasAskedForIsNotReplaced) {
  EXPECT_TRUE(
      test::fails(ErrorCode::unsupported, {"needs f64"}, [&] { astype(x, DType::f64).eval(); }));
  detail::make_default_automatic();
  x.pin(gpu);
  EXPECT_TRUE(
      test::fails(ErrorCode::unsupported, {"needs f64"}, [&] { astype(x, DType::f64).eval(); }));
  EXPECT_THAT(notices, testing::IsEmpty());
}

TEST_F(Automatic, SmallWorkNeverTouchesTheGpu) {
  Array x = halves(100);
  for (int i = 0; i < 200; ++i) x = (x + 1).eval();
  EXPECT_EQ(x.device(), cpu);
  EXPECT_EQ(measurements, 0);
  EXPECT_EQ(sum(x).item<float>(), 20050);
  EXPECT_THAT(reason, HasSubstr("the GPU at least"));
}

TEST_F(Automatic, OnePassIsNotWorthAnUploadButManyAre) {
  Array x = (halves(1 << 17) + 1).eval();
  EXPECT_EQ(x.device(), cpu);
  EXPECT_THAT(reason, HasSubstr("measured at 5 GB/s up"));
  int passes = 1;
  for (; x.device() == cpu && passes < 10; ++passes) x = (x + 1).eval();
  EXPECT_EQ(x.device(), gpu);
  EXPECT_THAT(reason, HasSubstr("used again and again"));
  EXPECT_THAT(x.to_vector<float>(), Each(0.5F + passes));
  EXPECT_EQ(measurements, 1);
}

TEST_F(Automatic, WritesInPlaceMoveToo) {
  Array x = halves(1 << 17);
  x += 1;
  EXPECT_EQ(x.device(), cpu);
  for (int i = 0; i < 3; ++i) x += 1;
  EXPECT_EQ(x.device(), gpu);
  EXPECT_THAT(x.to_vector<float>(), Each(4.5F));
}

TEST_F(Automatic, ResultsThatAreReadEachTimeStayOnTheCpu) {
  link.readback_rate = 1e9;
  const Array x = halves(1 << 17);
  for (int i = 0; i < 10; ++i) EXPECT_EQ((x + 1).to_vector<float>().back(), 1.5F);
  EXPECT_EQ(x.device(), cpu);
}

TEST_F(Automatic, HeavyArithmeticGoesToTheGpuAtOnce) {
  EXPECT_EQ(sin(sin(sin(halves(1 << 15)))).eval().device(), gpu);
}

TEST_F(Automatic, ManyThreadsDoNotHelpSmallWork) {
  const Demand small{.operations = 1e5, .bytes = 1e4}, large{.operations = 1e9, .bytes = 1e4};
  EXPECT_EQ(estimate(small, link, 16).cpu, estimate(small, link, 1).cpu);
  EXPECT_LT(estimate(large, link, 16).cpu, estimate(large, link, 1).cpu / 15);
}

TEST_F(Automatic, ItsChoiceYieldsToThatOfTheUser) {
  const Array large = (halves(1000) + 1).eval(), there = halves(1).pin(gpu) * 2;
  EXPECT_EQ((large + there.eval()).eval().device(), gpu);
  const Array small = (halves(4) + 1).eval();
  ASSERT_EQ(small.device(), cpu);
  EXPECT_EQ(small.buffer().device(), gpu);
  EXPECT_EQ(sin(sin(sin(halves(1 << 14).pin(cpu)))).eval().device(), cpu);
}

TEST_F(Automatic, TheGpuIsOpenedOnceItWouldHavePaid) {
  open = false;
  Chooser chooser(machine());
  const Demand tenth_of_a_second{.operations = 2.6e9, .bytes = 1e3, .upload_bytes = 1e3};
  for (int i = 0; i < 2; ++i) {
    const Chooser::Choice choice = chooser.choose(tenth_of_a_second, 0);
    EXPECT_EQ(choice.device, cpu);
    EXPECT_THAT(chooser.reason(choice), HasSubstr("to open it"));
  }
  EXPECT_FALSE(open);
  EXPECT_EQ(chooser.choose(tenth_of_a_second, 0).device, gpu);
  const Chooser::Choice huge = chooser.choose({.operations = 1e20, .bytes = 1e16}, 0);
  EXPECT_EQ(huge.device, cpu);
  EXPECT_THAT(chooser.reason(huge), HasSubstr("does not fit"));
}

TEST_F(Automatic, AFullGpuLeavesTheWorkOnTheCpu) {
  Chooser::Machine full = machine();
  full.measure = measure_link;
  gpu.set_memory_limit(1 << 20);
  const Chooser::Choice choice = Chooser(full).choose({.operations = 1e12}, 0);
  gpu.set_memory_limit(std::nullopt);
  EXPECT_EQ(choice.device, cpu);
}

TEST_F(Automatic, MeasuresALink) {
  const Link found = measure_link(cpu);
  EXPECT_GT(found.upload_rate, 0);
  EXPECT_GT(found.readback_rate, 0);
  EXPECT_GT(found.latency, 0);
}

}  // namespace
}  // namespace weft::arrays
