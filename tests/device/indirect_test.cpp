#include "device/fake_device.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

using Indirect = OnAny;
INSTANTIATE_TEST_SUITE_P(On, Indirect, real_and_fake_devices(), device_name);

/// Counts its workgroups in `seen[0]`, and puts the size of the grid after that.
constexpr const char* survey_source = R"(
  var<storage, read_write> seen: array<atomic<u32>, 4>;
  @compute @workgroup_size(1) fn main(@builtin(num_workgroups) grid: vec3u) {
    atomicAdd(&seen[0], 1);
    for (var axis = 0; axis < 3; axis++) { atomicMax(&seen[axis + 1], grid[axis]); }
  })";

TEST_P(Indirect, TakesTheGridThatEarlierWorkLeaves) {
  const auto groups = device.upload(Words{9, 4, 2, 1, 9}), seen = device.buffer<std::uint32_t>(4);
  device.kernel(add_source).run({.threads = 5}, {{"x", groups}, {"amount", 1}});
  device.kernel(survey_source).run_indirect(groups.slice(1, 4), {{"seen", seen}});
  groups.fill_bytes(std::byte{0});
  EXPECT_EQ(seen.read(), (Words{30, 5, 3, 2}));
}

TEST_P(Indirect, AKernelMayChangeItsOwnGrid) {
  const auto groups = device.upload(Words{1, 1, 1});
  device.kernel(add_source).run_indirect(groups, {{"x", groups}, {"amount", 4}});
  EXPECT_EQ(groups.read(), (Words{5, 5, 5}));
}

TEST_P(Indirect, AnEmptyGridOrOnePastTheLimitRunsNothing) {
  const auto seen = device.buffer<std::uint32_t>(4);
  const Kernel survey = device.kernel(survey_source);
  survey.run_indirect(device.upload(Words{3, 0, 1}), {{"seen", seen}});
  // Where there is no limit, this wraps to 0.
  const std::uint32_t past = device.info().limits.dispatch_groups[1] + 1;
  survey.run_indirect(device.upload(Words{1, past, 1}), {{"seen", seen}});
  EXPECT_EQ(seen.read(), Words(4));
}

TEST_P(Indirect, RefusesABufferThatCannotHoldTheGrid) {
  const auto seen = device.buffer<std::uint32_t>(4);
  const auto refuses = [&](const RawBuffer& groups, std::string_view words) {
    return fails(ErrorCode::invalid_argument, {"run_indirect", words},
                 [&] { device.kernel(survey_source).run_indirect(groups, {{"seen", seen}}); });
  };
  const RawBuffer bytes = device.allocate(16);
  EXPECT_TRUE(refuses({}, "no buffer"));
  EXPECT_TRUE(refuses(bytes.slice_bytes(0, 8), "8 bytes"));
  EXPECT_TRUE(refuses(bytes.slice_bytes(2, 12), "from byte 2"));
  EXPECT_TRUE(refuses(open_device(GetParam() == "cpu" ? "check" : "cpu").allocate(12), "is on"));
  bytes.release();
  EXPECT_TRUE(refuses(bytes, "released"));
}

}  // namespace
}  // namespace weft::test
