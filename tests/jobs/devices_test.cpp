#include <gmock/gmock.h>

#include "jobs/devices.hpp"
#include "jobs/fixture.hpp"
#include "support/devices.hpp"

namespace weft::test {
namespace {

class JobsOn : public OnDevice {
 protected:
  ExecutorConfig config() const {
    const bool on_cpu = device.info().backend == Backend::cpu;
    return {.vram_override = size() / 2,
            .execution_mode = on_cpu ? Mode::prefer_cpu : Mode::gpu_only,
            .devices = {device}};
  }
  std::size_t size() const { return device.info().backend == Backend::check ? 20'011 : 1'000'003; }
};
INSTANTIATE_TEST_SUITE_P(On, JobsOn, every_device(), device_name);

TEST_P(JobsOn, AMapIsOneCallAndStaysWithinItsBudget) {
  device.reset_peak();
  const auto report = Executor(config()).map<std::uint32_t>({triple_source}, counting(size()));
  EXPECT_EQ(report.outputs, tripled(size()));
  EXPECT_LE(device.statistics().peak_bytes, size() / 2);
  EXPECT_EQ(report.devices.at(0).phase(Phase::encode).bytes, 4 * size());
}

TEST_P(JobsOn, AMapWorksInPlaceAndKnowsItsPosition) {
  Words words = counting(size());
  Executor(config()).map_into({.source = R"(
    var<storage, read> input: array<u32>;
    var<storage, read_write> output: array<u32>;
    var<uniform> first: u32;
    var<uniform> one: u32;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&input) { output[id.x] = 2 * input[id.x] + first + id.x + one; }
    })",
                               .values = {{"one", 1}},
                               .first = "first"},
                              words, words);
  EXPECT_EQ(words, tripled(size()));
}

TEST_P(JobsOn, BuffersOfEveryRoleServeSeveralKernels) {
  struct Roles : Triple {
    using Triple::Triple;
    void encode(Batch& batch) const override {
      const auto [first, items] = batch.span();
      batch.in_out("both", std::span(values).subspan(first, items));
      batch.scratch<std::uint32_t>("between", items);
      batch.compute([threads = items](const DeviceBatch& on) {
        const Kernel kernel = on.device().kernel(triple_source);
        const RawBuffer &both = on.buffer("both"), &between = on.buffer("between");
        kernel.run({.threads = threads}, {{"input", both}, {"output", between}});
        both.copy_from(between);
      });
    }
    Words decode(const BatchResult& result) const override {
      return result.read<std::uint32_t>("both");
    }
    Words values = counting(count);
  };
  EXPECT_EQ(Executor(config()).execute(Roles(size())).outputs, tripled(size()));
}

TEST_P(JobsOn, TheCpuTakesOverWhenTheDevicesMemoryIsGone) {
  if (device.info().backend == Backend::cpu) GTEST_SKIP() << "the CPU has no device memory";
  device.set_memory_limit(16);
  const auto report = Executor({.vram_override = 1 << 20,
                                .execution_mode = Mode::prefer_gpu,
                                .devices = {device, open_device("cpu")}})
                          .execute(Triple(5000));
  device.set_memory_limit(std::nullopt);
  EXPECT_EQ(report.outputs, tripled(5000));
  EXPECT_EQ(report.path, Path::gpu_with_fallback);
}

TEST(JobDevices, TheDefaultsUseWhatThisMachineHas) {
  const auto report =
      Executor(ExecutorConfig()).map<std::uint32_t>({triple_source}, counting(1 << 18));
  EXPECT_EQ(report.outputs, tripled(1 << 18));
  EXPECT_EQ(report.devices.size(), jobs::gpus_for_jobs().size() + 1);
}

TEST(JobDevices, ACardThatTwoBackEndsSeeCountsOnce) {
  const auto card = [](const char* id, Backend backend, const char* vendor, DeviceKind kind) {
    return AdapterInfo{.id = id, .backend = backend, .kind = kind, .name = id, .vendor = vendor};
  };
  const std::vector all = {card("cuda:0", Backend::cuda, "NVIDIA", DeviceKind::discrete_gpu),
                           card("cuda:1", Backend::cuda, "NVIDIA", DeviceKind::discrete_gpu),
                           card("vulkan:0", Backend::vulkan, "NVIDIA", DeviceKind::discrete_gpu),
                           card("vulkan:1", Backend::vulkan, "Intel", DeviceKind::integrated_gpu),
                           card("vulkan:2", Backend::vulkan, "Mesa", DeviceKind::software)};
  std::string ids;
  for (const AdapterInfo& gpu : jobs::distinct_gpus(all)) ids += gpu.id + " ";
  EXPECT_EQ(ids, "cuda:0 cuda:1 vulkan:1 ");
}

}  // namespace
}  // namespace weft::test
