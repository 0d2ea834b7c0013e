#include "backends/vulkan/driver.hpp"

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <string_view>

#include "base/process.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "vulkan/fixture.hpp"

// Choosing and opening devices, and drivers that are changed to misbehave or to keep count.

namespace weft::vulkan {
namespace {

using test::fails;

TEST(Loader, ThatIsAbsentIsNamed) {
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"libno-vulkan.so"},
                    [] { load_api({"libno-vulkan.so", "libnor-this.so"}); }));
}

[[noreturn]] void exit_with_whether_vulkan_was_loaded(bool automatic) {
  open_device("cpu");
  if (automatic) open_device("auto");
  std::exit(::dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr);
}

TEST(Loader, IsLeftAloneWhereAnotherBackEndWillServe) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const bool automatic = !may_have_gpu() || test::is_required("cuda");
  EXPECT_EXIT(exit_with_whether_vulkan_was_loaded(automatic), testing::ExitedWithCode(0), "");
}

TEST_F(OnVulkan, StartingPrintsNothingWhereThereIsNoDisplay) {
  const test::ScratchVariable runtime("XDG_RUNTIME_DIR", ""), display("WAYLAND_DISPLAY", "");
  testing::internal::CaptureStderr();
  load(load_api());
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(testing::HasSubstr("XDG_")));
}

TEST_F(OnVulkan, ComputeOnlyLeavesGraphicsOffAndKeepsTextures) {
  const test::ScratchVariable compute_only("WEFT_VULKAN_COMPUTE_ONLY", "1");
  load(real());
  EXPECT_FALSE(adapter.info.graphics);
  EXPECT_EQ(adapter.features.rendering.dynamicRendering, VK_FALSE);
  const weft::Device device = open();
  const Texture texture = device.texture({Format::r32uint, 2, 1});
  texture.copy_from(device.upload(std::vector<std::uint32_t>{3, 4}));
  const auto texels = device.buffer<std::uint32_t>(2);
  texture.copy_to(texels);
  EXPECT_THAT(texels.read(), testing::ElementsAre(3, 4));
}

TEST_F(OnVulkan, AutoNeverTakesASoftwareDevice) {
  EXPECT_NE(open_device("auto").info().kind, DeviceKind::software);
  EXPECT_EQ(adapters().front().id, open_device("auto").info().id);
  EXPECT_EQ(choose_device({.backends = {Backend::vulkan}}), open_device("vulkan"));
}

TEST_F(OnVulkan, AnOldDeviceGetsAReason) {
  instance->vkGetPhysicalDeviceProperties = [](VkPhysicalDevice device, auto* properties) {
    real().vkGetPhysicalDeviceProperties(device, properties);
    properties->apiVersion = VK_API_VERSION_1_1;
  };
  EXPECT_TRUE(fails(ErrorCode::unsupported, {adapter.info.name, "Vulkan 1.1", "1.2 or later"},
                    [&] { make_driver(*instance)->adapters(); }));
}

TEST_F(OnVulkan, ADeviceWithoutANeededFeatureGetsAReason) {
  instance->vkGetPhysicalDeviceFeatures2 = [](VkPhysicalDevice device, auto* features) {
    real().vkGetPhysicalDeviceFeatures2(device, features);
    features->features.shaderInt64 = VK_FALSE;
  };
  EXPECT_TRUE(fails(ErrorCode::unsupported, {adapter.info.name, "lacks shaderInt64"},
                    [&] { make_driver(*instance)->adapters(); }));
}

TEST_F(OnVulkan, ThePortabilitySubsetIsEnabledWhereItIsOffered) {
  instance->vkEnumerateDeviceExtensionProperties = [](VkPhysicalDevice, const char*,
                                                      std::uint32_t* count, auto* extensions) {
    *count = 1;
    if (extensions != nullptr) *extensions = {.extensionName = "VK_KHR_portability_subset"};
    return VK_SUCCESS;
  };
  const Adapter changed = describe(*instance, adapter.handle);
  ASSERT_EQ(changed.extensions.size(), 1);
  EXPECT_STREQ(changed.extensions[0], "VK_KHR_portability_subset");
}

TEST_F(OnVulkan, NativeHandlesReachTheSameDevice) {
  const NativeHandles native = open().native();
  EXPECT_EQ(reinterpret_cast<VkInstance>(native.instance), real().handle);
  EXPECT_EQ(reinterpret_cast<VkPhysicalDevice>(native.device), adapter.handle);
  const Api api{real().vkGetDeviceProcAddr, reinterpret_cast<VkDevice>(native.context)};
  VkQueue queue = VK_NULL_HANDLE;
  api.vkGetDeviceQueue(api.device, native.queue_family, 0, &queue);
  EXPECT_EQ(reinterpret_cast<VkQueue>(native.queue), queue);
}

[[noreturn]] void exit_after_an_invalid_call(const weft::Device& device, const Instance& instance) {
  const Api api{instance.vkGetDeviceProcAddr, reinterpret_cast<VkDevice>(device.native().context)};
  const VkFenceCreateInfo mislabelled{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  VkFence fence = VK_NULL_HANDLE;
  api.vkCreateFence(api.device, &mislabelled, nullptr, &fence);
  std::exit(fails(ErrorCode::internal, {"validation", "sType"}, [&] { device.wait(); }) ? 0 : 1);
}

TEST_F(OnVulkan, AValidationMessageIsPrintedAndThrown) {
  if (environment("WEFT_VULKAN_VALIDATE") != "1") GTEST_SKIP() << "WEFT_VULKAN_VALIDATE is not 1";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_after_an_invalid_call(open(), real()), testing::ExitedWithCode(0),
              "Vulkan validation: ");
}

/// A device whose driver counts calls, and fails them when told to.
class OnWatched : public OnVulkan {
 protected:
  struct Watch {
    int barriers, submissions, command_buffers;
    VkResult submit_result, allocate_result;
  };
  static inline Watch watch;

  void SetUp() override {
    OnVulkan::SetUp();
    if (!instance) return;
    instance->vkGetDeviceProcAddr = address_of;
    watch = {};
    device = open();
    add = device.kernel(add_source);
  }

  weft::Device device;
  Kernel add;

 private:
  /// Stands in for `function`, which is called unless `before` gives a failure.
  template <auto before, class Result, class... Arguments>
  static PFN_vkVoidFunction wrapped(Result (*function)(Arguments...)) {
    static Result (*inner)(Arguments...);
    inner = function;
    return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments... arguments) {
      const VkResult result = before();
      return result != VK_SUCCESS ? static_cast<Result>(result) : inner(arguments...);
    });
  }
  static VkResult on_barrier() { return ++watch.barriers, VK_SUCCESS; }
  static VkResult on_command_buffer() { return ++watch.command_buffers, VK_SUCCESS; }
  static VkResult on_submit() { return ++watch.submissions, watch.submit_result; }
  static VkResult on_allocate() { return watch.allocate_result; }

  static PFN_vkVoidFunction address_of(VkDevice device, const char* text) {
    const Api api{real().vkGetDeviceProcAddr, device};
    const std::string_view name = text;
    if (name == "vkCmdPipelineBarrier") return wrapped<on_barrier>(api.vkCmdPipelineBarrier);
    if (name == "vkQueueSubmit") return wrapped<on_submit>(api.vkQueueSubmit);
    if (name == "vkAllocateMemory") return wrapped<on_allocate>(api.vkAllocateMemory);
    if (name == "vkAllocateCommandBuffers") {
      return wrapped<on_command_buffer>(api.vkAllocateCommandBuffers);
    }
    return real().vkGetDeviceProcAddr(device, text);
  }
};

TEST_F(OnWatched, BarriersGoOnlyWhereThereIsAHazard) {
  const auto x = device.buffer<std::uint32_t>(1), y = device.buffer<std::uint32_t>(1);
  add.run({.threads = 1}, {{"x", x}, {"amount", 1}});
  EXPECT_EQ(watch.barriers, 1);
  add.run({.threads = 1}, {{"x", y}, {"amount", 1}});
  EXPECT_EQ(watch.barriers, 1);
  add.run({.threads = 1}, {{"x", x}, {"amount", 1}});
  EXPECT_EQ(watch.barriers, 2);
  // This has no hazard in its own phase, but the earlier barriers were for kernels alone.
  y.fill_bytes(std::byte{0});
  EXPECT_EQ(watch.barriers, 3);
  EXPECT_EQ(x.read(), Words{2});
}

TEST_F(OnVulkan, AUniformDescriptorWaitsForTheKernelThatWroteItsBuffer) {
  static PFN_vkCmdPipelineBarrier inner;
  static VkAccessFlags awaited;
  instance->vkGetDeviceProcAddr = [](VkDevice device, const char* name) {
    const PFN_vkVoidFunction function = real().vkGetDeviceProcAddr(device, name);
    if (std::string_view(name) != "vkCmdPipelineBarrier") return function;
    inner = reinterpret_cast<PFN_vkCmdPipelineBarrier>(function);
    const PFN_vkCmdPipelineBarrier watched = [](auto commands, auto earlier, auto later, auto flags,
                                                auto count, auto* barriers, auto... rest) {
      awaited = barriers->dstAccessMask;
      inner(commands, earlier, later, flags, count, barriers, rest...);
    };
    return reinterpret_cast<PFN_vkVoidFunction>(watched);
  };
  const weft::Device device = open();
  Kernel read;
  try {
    read = device.kernel(R"(#version 450
      layout(binding = 0) uniform Given { uvec4 given; };
      layout(binding = 1) buffer Result { uint result; };
      void main() { result = given.w; })",
                         {.file = "read.comp"});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
    GTEST_SKIP() << error.what();
  }
  const Kernel add = device.kernel(add_source);
  const auto given = device.buffer<std::uint32_t>(4), result = device.buffer<std::uint32_t>(1);
  add.run({.threads = 4}, {{"x", given}, {"amount", 7}});
  add.run({.threads = 1}, {{"x", result}, {"amount", 1}});
  read.run({.groups = 1}, {{"given", given}, {"result", result}});
  EXPECT_NE(awaited & VK_ACCESS_UNIFORM_READ_BIT, 0);
  EXPECT_EQ(result.read(), Words{7});
}

TEST_F(OnVulkan, AWidenedIntegerKeepsItsOrderAmongConstants) {
  const weft::Device device = open();
  const auto x = device.upload(std::vector<std::int32_t>{INT32_MIN, -16, -15, 3, 15, INT32_MAX});
  const Kernel rank = device.kernel(R"(
    var<storage, read_write> x: array<i32>;
    @compute @workgroup_size(6) fn main(@builtin(local_invocation_index) i: u32) {
      let wide = i64(x[i]);
      x[i] = i32(wide >= -15) + i32(wide > 2) + i32(15 <= wide) - i32(wide < -16);
    })");
  rank.run({.groups = 1}, {{"x", x}});
  EXPECT_EQ(x.read(), (std::vector<std::int32_t>{-1, 0, 1, 2, 3, 3}));
}

TEST_F(OnWatched, WorkStartsUnaskedInFewBatchesWhoseBuffersAreUsedAgain) {
  const auto x = device.buffer<std::uint32_t>(1);
  for (int i = 0; i < 2000; ++i) add.run({.threads = 1}, {{"x", x}, {"amount", 1}});
  EXPECT_GE(watch.submissions, 1);
  EXPECT_LE(watch.submissions, 8);
  for (std::uint32_t i = 0; i < 200; ++i) ASSERT_EQ(x.read(), Words{2000});
  EXPECT_LE(watch.command_buffers, 10);
}

TEST_F(OnWatched, ADriverThatIsOutOfMemoryLeavesItUsable) {
  watch.allocate_result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {"4096 bytes"}, [&] { device.allocate(4096); }));
  watch.allocate_result = VK_SUCCESS;
  EXPECT_EQ(device.upload(Words{3}).read(), Words{3});
}

TEST_F(OnWatched, ALostDeviceStaysLost) {
  const auto x = device.buffer<std::uint32_t>(1);
  watch.submit_result = VK_ERROR_DEVICE_LOST;
  EXPECT_TRUE(fails(ErrorCode::device_lost, {"vulkan:changed is lost"}, [&] { x.read(); }));
  watch.submit_result = VK_SUCCESS;
  EXPECT_TRUE(fails(ErrorCode::device_lost, {"lost"}, [&] { device.wait(); }));
}

}  // namespace
}  // namespace weft::vulkan
