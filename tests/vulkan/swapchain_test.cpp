#include <gmock/gmock.h>

#include <deque>
#include <map>

#include "support/errors.hpp"
#include "vulkan/fixture.hpp"
#include "weft/surface.hpp"

// Enough of Windows for Vulkan's own declaration of its surfaces.
using HINSTANCE = void*;
using HWND = void*;
using HANDLE = void*;
using HMONITOR = void*;
using LPCWSTR = const wchar_t*;
using DWORD = std::uint32_t;
struct SECURITY_ATTRIBUTES;

#include <vulkan/vulkan_metal.h>
#include <vulkan/vulkan_win32.h>

// Surfaces on a real device, whose window system is a stand-in that gives the answers it is told
// to. Its images and semaphores are real.

namespace weft::vulkan {
namespace {

using test::fails;
using testing::Each;

template <class Item>
VkResult list(const std::vector<Item>& all, std::uint32_t* count, Item* items) {
  *count = all.size();
  if (items != nullptr) std::ranges::copy(all, items);
  return VK_SUCCESS;
}

VkResult next_of(std::deque<VkResult>& results) {
  if (results.empty()) return VK_SUCCESS;
  const VkResult result = results.front();
  results.pop_front();
  return result;
}

struct WindowSystem {
  std::optional<Api> api;
  VkQueue queue = VK_NULL_HANDLE;
  std::array<const void*, 2> handles{};  ///< Of the latest surface.
  VkExtent2D size{8, 4};
  std::deque<VkResult> create_results, acquire_results, present_results;
  std::optional<VkSwapchainCreateInfoKHR> latest;
  std::uintptr_t swapchains = 0;  ///< So far; each is named by its number.
  std::map<VkSwapchainKHR, std::vector<VkImage>> images;
  std::map<VkImage, VkDeviceMemory> memories;
  std::uint32_t shown = 0;
  int surfaces = 0;
} windows;

VkResult add_surface(const void* first, const void* second, VkSurfaceKHR* surface) {
  windows.handles = {first, second};
  *surface = reinterpret_cast<VkSurfaceKHR>(&windows);
  ++windows.surfaces;
  return VK_SUCCESS;
}

VkResult create_win32(VkInstance, const VkWin32SurfaceCreateInfoKHR* info, const void*,
                      VkSurfaceKHR* surface) {
  EXPECT_EQ(info->sType, VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR);
  return add_surface(info->hinstance, info->hwnd, surface);
}

VkResult create_metal(VkInstance, const VkMetalSurfaceCreateInfoEXT* info, const void*,
                      VkSurfaceKHR* surface) {
  EXPECT_EQ(info->sType, VK_STRUCTURE_TYPE_METAL_SURFACE_CREATE_INFO_EXT);
  return add_surface(info->pLayer, nullptr, surface);
}

VkImage make_image(const VkSwapchainCreateInfoKHR& swapchain) {
  const Api& api = windows.api.value();
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = swapchain.imageFormat,
      .extent = {swapchain.imageExtent.width, swapchain.imageExtent.height, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = swapchain.imageUsage};
  VkImageMemoryRequirementsInfo2 which{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2};
  check(api.vkCreateImage(api.device, &info, nullptr, &which.image), "make an image");
  VkMemoryRequirements2 needs{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
  api.vkGetImageMemoryRequirements2(api.device, &which, &needs);
  const VkMemoryAllocateInfo memory{
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.memoryRequirements.size,
      static_cast<std::uint32_t>(std::countr_zero(needs.memoryRequirements.memoryTypeBits))};
  VkDeviceMemory& given = windows.memories[which.image];
  check(api.vkAllocateMemory(api.device, &memory, nullptr, &given), "allocate memory");
  check(api.vkBindImageMemory(api.device, which.image, given, 0), "bind memory");
  return which.image;
}

VkResult create_swapchain(VkDevice, const VkSwapchainCreateInfoKHR* info, const void*,
                          VkSwapchainKHR* made) {
  if (const VkResult result = next_of(windows.create_results); result != VK_SUCCESS) return result;
  windows.latest = *info;
  *made = reinterpret_cast<VkSwapchainKHR>(++windows.swapchains);
  std::generate_n(std::back_inserter(windows.images[*made]), info->minImageCount,
                  [&] { return make_image(*info); });
  return VK_SUCCESS;
}

void destroy_swapchain(VkDevice device, VkSwapchainKHR swapchain, const void*) {
  for (VkImage image : windows.images.at(swapchain)) {
    windows.api.value().vkDestroyImage(device, image, nullptr);
    windows.api.value().vkFreeMemory(device, windows.memories.at(image), nullptr);
  }
  windows.images.erase(swapchain);
}

VkResult list_images(VkDevice, VkSwapchainKHR swapchain, std::uint32_t* count, VkImage* images) {
  return list(windows.images.at(swapchain), count, images);
}

VkResult acquire(VkDevice, VkSwapchainKHR swapchain, std::uint64_t, VkSemaphore ready, VkFence,
                 std::uint32_t* image) {
  const VkResult result = next_of(windows.acquire_results);
  if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR) return result;
  *image = windows.shown % windows.images.at(swapchain).size();
  const VkSubmitInfo signal{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &ready};
  check(windows.api.value().vkQueueSubmit(windows.queue, 1, &signal, VK_NULL_HANDLE), "signal");
  return result;
}

VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo wait{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, info->waitSemaphoreCount,
                          info->pWaitSemaphores, &stage};
  check(windows.api.value().vkQueueSubmit(queue, 1, &wait, VK_NULL_HANDLE), "wait");
  ++windows.shown;
  return next_of(windows.present_results);
}

class Swapchains : public OnVulkan {
 protected:
  void SetUp() override {
    OnVulkan::SetUp();
    if (!instance) return;
    if (!adapter.has_swapchains) GTEST_SKIP() << "no swapchains";
    windows = {};
    stand_in(*instance);
    device = open();
    windows.api.emplace(real().vkGetDeviceProcAddr,
                        reinterpret_cast<VkDevice>(device.native().context));
    windows.queue = reinterpret_cast<VkQueue>(device.native().queue);
  }

  void TearDown() override {
    EXPECT_EQ(windows.surfaces, 0);
    EXPECT_TRUE(windows.images.empty());
  }

  /// Writes a whole frame, reads it back and presents it.
  static void show(const Surface& surface) {
    const Texture frame = surface.acquire();
    ASSERT_TRUE(frame);
    frame.write(Words(std::size_t{frame.width()} * frame.height(), windows.shown));
    EXPECT_THAT(frame.read<std::uint32_t>(), Each(windows.shown));
    surface.present();
  }

  weft::Device device;
  int program = 0, view = 0;
  const Win32Window window{&program, &view};

 private:
  static void stand_in(Instance& own) {
    own.address_of = [](VkInstance, const char* text) -> PFN_vkVoidFunction {
      const std::string_view name = text;
      if (name == "vkCreateWin32SurfaceKHR") return erased(create_win32);
      return name == "vkCreateMetalSurfaceEXT" ? erased(create_metal) : nullptr;
    };
    own.vkGetDeviceProcAddr = [](VkDevice device, const char* text) {
      const std::string_view name = text;
      if (name == "vkCreateSwapchainKHR") return erased(create_swapchain);
      if (name == "vkDestroySwapchainKHR") return erased(destroy_swapchain);
      if (name == "vkGetSwapchainImagesKHR") return erased(list_images);
      if (name == "vkAcquireNextImageKHR") return erased(acquire);
      return name == "vkQueuePresentKHR" ? erased(present)
                                         : real().vkGetDeviceProcAddr(device, text);
    };
    own.vkDestroySurfaceKHR = [](auto...) { --windows.surfaces; };
    own.vkGetPhysicalDeviceSurfaceSupportKHR = [](auto, auto, auto, VkBool32* is_served) {
      return *is_served = VK_TRUE, VK_SUCCESS;
    };
    own.vkGetPhysicalDeviceSurfaceFormatsKHR = [](auto, auto, auto* count, auto* formats) {
      return list<VkSurfaceFormatKHR>({{VK_FORMAT_R5G6B5_UNORM_PACK16}, {VK_FORMAT_B8G8R8A8_UNORM}},
                                      count, formats);
    };
    own.vkGetPhysicalDeviceSurfacePresentModesKHR = [](auto, auto, auto* count, auto* modes) {
      return list<VkPresentModeKHR>({VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_FIFO_KHR}, count,
                                    modes);
    };
    own.vkGetPhysicalDeviceSurfaceCapabilitiesKHR = [](auto, auto, VkSurfaceCapabilitiesKHR* can) {
      *can = {.minImageCount = 2,
              .maxImageCount = 4,
              .currentExtent = windows.size,
              .minImageExtent = {1, 1},
              .maxImageExtent = {64, 64},
              .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
              .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
              .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
              .supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                     VK_IMAGE_USAGE_TRANSFER_DST_BIT};
      return VK_SUCCESS;
    };
  }

  template <class Function>
  static PFN_vkVoidFunction erased(Function* function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
  }
};

TEST_F(Swapchains, EachWindowSystemGetsItsOwnHandles) {
  show(Surface(device, window));
  EXPECT_THAT(windows.handles, testing::ElementsAre(&program, &view));
  show(Surface(device, MetalLayer{&view}));
  EXPECT_EQ(windows.handles[0], &view);
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"windows of Wayland"},
                    [&] { Surface(device, WaylandWindow{&program, &view}); }));
}

TEST_F(Swapchains, AskOnlyForWhatTheWindowOffers) {
  windows.size = {0xffffffff, 0xffffffff};
  const Surface surface(
      device, window,
      {.width = 100, .height = 10, .mode = PresentMode::immediate, .frames_in_flight = 8});
  for (int frame = 0; frame < 20; ++frame) show(surface);
  EXPECT_EQ(windows.swapchains, 1);
  EXPECT_EQ(surface.formats(), std::vector{Format::bgra8unorm});
  EXPECT_EQ(surface.options().width, 64);
  EXPECT_EQ(windows.latest.value().minImageCount, 4);
  EXPECT_EQ(windows.latest.value().presentMode, VK_PRESENT_MODE_MAILBOX_KHR);
  EXPECT_EQ(windows.latest.value().compositeAlpha, VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR);
  EXPECT_EQ(windows.latest.value().imageUsage & VK_IMAGE_USAGE_STORAGE_BIT, 0);
}

TEST_F(Swapchains, AreMadeAgainWhenOutOfDateOrSuboptimal) {
  const Surface surface(device, window);
  windows.acquire_results = {VK_ERROR_OUT_OF_DATE_KHR, VK_SUBOPTIMAL_KHR};
  windows.present_results = {VK_SUBOPTIMAL_KHR, VK_ERROR_OUT_OF_DATE_KHR};
  for (int frame = 0; frame < 8; ++frame) show(surface);
  EXPECT_EQ(windows.shown, 8);
  EXPECT_EQ(windows.swapchains, 4);
  EXPECT_EQ(windows.latest.value().oldSwapchain, reinterpret_cast<VkSwapchainKHR>(3));
}

TEST_F(Swapchains, GiveNoFrameWhileTheWindowIsMinimisedOrHidden) {
  const Surface surface(device, window);
  windows.acquire_results = {VK_TIMEOUT};
  EXPECT_FALSE(surface.acquire());
  windows.size = {0, 0};
  EXPECT_FALSE(surface.acquire());
  windows.size = {5, 7};
  show(surface);
  EXPECT_EQ(surface.options().height, 7);
}

TEST_F(Swapchains, AFailureLeavesTheDeviceAndTheSurfaceUsable) {
  const Surface surface(device, window);
  windows.acquire_results = {VK_ERROR_SURFACE_LOST_KHR};
  EXPECT_TRUE(fails(ErrorCode::io, {"the window has gone"}, [&] { surface.acquire(); }));
  windows.present_results = {VK_ERROR_SURFACE_LOST_KHR};
  EXPECT_TRUE(fails(ErrorCode::io, {"the window has gone"}, [&] { show(surface); }));
  windows.create_results = {VK_ERROR_OUT_OF_DEVICE_MEMORY};
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {"frames"}, [&] { surface.acquire(); }));
  show(surface);
}

}  // namespace
}  // namespace weft::vulkan
