#include "backends/vulkan/surface.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>
#include <variant>

#include "base/format.hpp"
#include "base/texel_format.hpp"

namespace weft::vulkan {
namespace {

constexpr std::uint64_t hidden_nanoseconds = 1'000'000'000;
/// For `currentExtent`, where the swapchain decides the window's size.
constexpr std::uint32_t undecided = 0xffffffff;

// In `PresentMode`'s order.
constexpr std::array present_modes = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_FIFO_RELAXED_KHR,
                                      VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR};

/// Makes a `VkSurfaceKHR` for a window of any system. Each system's structure is a header and then
/// its handles, which is spelled out here so that the build needs no window system's headers.
struct SurfaceMaker {
  VkSurfaceKHR operator()(const X11Window& window) const {
    return make("Xlib", "vkCreateXlibSurfaceKHR", VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                window.display, static_cast<std::uintptr_t>(window.window));
  }
  VkSurfaceKHR operator()(const XcbWindow& window) const {
    return make("XCB", "vkCreateXcbSurfaceKHR", VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                window.connection, window.window);
  }
  VkSurfaceKHR operator()(const WaylandWindow& window) const {
    return make("Wayland", "vkCreateWaylandSurfaceKHR",
                VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, window.display, window.surface);
  }
  VkSurfaceKHR operator()(const Win32Window& window) const {
    return make("Win32", "vkCreateWin32SurfaceKHR", VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
                window.instance, window.window);
  }
  VkSurfaceKHR operator()(const MetalLayer& window) const {
    return make("Metal", "vkCreateMetalSurfaceEXT", VK_STRUCTURE_TYPE_METAL_SURFACE_CREATE_INFO_EXT,
                window.layer, nullptr);
  }

  template <class Second>
  VkSurfaceKHR make(const char* system, const char* function, VkStructureType type, void* first,
                    Second second) const {
    const struct {
      VkStructureType type;
      const void* next;
      VkFlags flags;
      void* first;
      Second second;
    } info{type, nullptr, 0, first, second};
    using Create =
        VkResult(VKAPI_PTR*)(VkInstance, const void*, const VkAllocationCallbacks*, VkSurfaceKHR*);
    const Create create = instance.find_if_enabled(function);
    if (create == nullptr) {
      fail(ErrorCode::unsupported, "surface: no Vulkan driver here serves windows of {}", system);
    }
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(create(instance.handle, &info, nullptr, &surface), "make a surface");
    return surface;
  }

  const Instance& instance;
};

template <class Bit>
Bit preferred_of(VkFlags offered, Bit wish) {
  return (offered & wish) != 0 ? wish : static_cast<Bit>(offered & (~offered + 1));
}

class Surface final : public hal::Surface {
 public:
  Surface(const Context& context, Textures& textures, Stream& stream, const NativeWindow& window)
      : context_(context),
        instance_(context.instance),
        api_(context.api),
        textures_(textures),
        stream_(stream),
        surface_(std::visit(SurfaceMaker{instance_}, window)) {}
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface() override {
    if (swapchain_.handle != VK_NULL_HANDLE) api_.vkQueueWaitIdle(stream_.queue());
    swapchain_.reset();
    instance_.vkDestroySurfaceKHR(instance_.handle, surface_, nullptr);
  }

  void require_served() {
    const Adapter& adapter = context_.adapter;
    VkBool32 is_served = VK_FALSE;
    check(instance_.vkGetPhysicalDeviceSurfaceSupportKHR(adapter.handle, adapter.queue_family,
                                                         surface_, &is_served),
          "reach the window");
    if (is_served != VK_FALSE) capabilities();  // A window that has gone fails here.
    if (is_served != VK_FALSE && !formats().empty()) return;
    fail(ErrorCode::unsupported, "surface: {} cannot show frames in this window",
         adapter.info.name);
  }

  std::vector<Format> formats() override {
    std::vector<Format> found;
    for (const VkSurfaceFormatKHR& offered : enumerate<VkSurfaceFormatKHR>(
             instance_.vkGetPhysicalDeviceSurfaceFormatsKHR, context_.adapter.handle, surface_)) {
      if (offered.colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) continue;
      for (std::size_t index = 0; index < texel_formats().size(); ++index) {
        const DeviceFormat& format = textures_.format(static_cast<Format>(index));
        if (format.handle != offered.format || !format.support.target) continue;
        found.push_back(static_cast<Format>(index));
      }
    }
    return found;
  }

  std::vector<PresentMode> modes() override {
    const auto offered = enumerate<VkPresentModeKHR>(
        instance_.vkGetPhysicalDeviceSurfacePresentModesKHR, context_.adapter.handle, surface_);
    std::vector<PresentMode> found = {PresentMode::fifo};
    for (std::size_t index = 1; index < present_modes.size(); ++index) {
      if (std::ranges::count(offered, present_modes.at(index)) == 0) continue;
      found.push_back(static_cast<PresentMode>(index));
    }
    return found;
  }

  std::optional<std::array<std::uint32_t, 2>> size() override {
    const VkExtent2D extent = capabilities().currentExtent;
    if (extent.width == undecided) return std::nullopt;
    return std::array{extent.width, extent.height};
  }

  hal::Frames configure(const SurfaceOptions& options) override {
    const VkSwapchainCreateInfoKHR info = swapchain_for(options);
    const auto [width, height] = info.imageExtent;
    if (width == 0 || height == 0) return {};
    replace_swapchain(info);
    images_.clear();
    const DeviceFormat& format = textures_.format(options.format);
    hal::Frames frames{width, height, format.support};
    frames.uses.sampled = (info.imageUsage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0;
    frames.uses.storage = (info.imageUsage & VK_IMAGE_USAGE_STORAGE_BIT) != 0;
    frames.uses.sample_counts = 1;
    const TextureOptions shape{.format = options.format, .width = width, .height = height};
    for (VkImage image :
         enumerate<VkImage>(api_.vkGetSwapchainImagesKHR, api_.device, swapchain_.handle)) {
      images_.emplace_back(context_, format, shape, image);
      frames.images.push_back(std::make_unique<Image>(context_, format, shape, image));
    }
    renew(acquired_, options.frames_in_flight + 1);
    renew(drawn_, images_.size());
    turn_ = 0;
    return frames;
  }

  hal::Acquired acquire() override {
    using enum hal::Acquired::Status;
    if (swapchain_.handle == VK_NULL_HANDLE) return {out_of_date};
    std::uint32_t image = 0;
    const VkResult result =
        api_.vkAcquireNextImageKHR(api_.device, swapchain_.handle, hidden_nanoseconds,
                                   acquired_[turn_].handle, VK_NULL_HANDLE, &image);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) return {out_of_date};
    if (result == VK_TIMEOUT || result == VK_NOT_READY) return {hidden};
    check(result, "get the next frame");
    return {ready, image};
  }

  void begin(std::size_t image) override {
    stream_.wait_for(acquired_[turn_].handle);
    turn_ = (turn_ + 1) % acquired_.size();
    textures_.reset(images_[image], false);
  }

  bool present(std::size_t image) override {
    textures_.release_to_window(images_[image].handle());
    stream_.submit_and_signal(drawn_[image].handle);
    const auto index = static_cast<std::uint32_t>(image);
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &drawn_[image].handle,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain_.handle,
                                .pImageIndices = &index};
    const VkResult result = api_.vkQueuePresentKHR(stream_.queue(), &info);
    if (result != VK_ERROR_OUT_OF_DATE_KHR) check(result, "show a frame");
    return result == VK_SUCCESS;
  }

 private:
  using Semaphores = std::deque<Owned<VkSemaphore>>;

  VkSurfaceCapabilitiesKHR capabilities() const {
    VkSurfaceCapabilitiesKHR window{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
    check(instance_.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(context_.adapter.handle, surface_,
                                                              &window),
          "reach the window");
    return window;
  }

  VkSwapchainCreateInfoKHR swapchain_for(const SurfaceOptions& options) const {
    const VkSurfaceCapabilitiesKHR window = capabilities();
    const auto fitted = [&](std::uint32_t wish, std::uint32_t VkExtent2D::* axis) {
      if (window.currentExtent.width != undecided) return window.currentExtent.*axis;
      return std::min(std::max(wish, window.minImageExtent.*axis), window.maxImageExtent.*axis);
    };
    // One is on the screen, and in a mailbox another waits.
    const std::uint32_t wanted = std::max({window.minImageCount, options.frames_in_flight + 1,
                                           options.mode == PresentMode::mailbox ? 3U : 2U});
    const DeviceFormat& format = textures_.format(options.format);
    return {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
            .surface = surface_,
            .minImageCount =
                window.maxImageCount == 0 ? wanted : std::min(wanted, window.maxImageCount),
            .imageFormat = format.handle,
            .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
            .imageExtent = {fitted(options.width, &VkExtent2D::width),
                            fitted(options.height, &VkExtent2D::height)},
            .imageArrayLayers = 1,
            .imageUsage = format.usage(VK_IMAGE_TYPE_2D, 1) & window.supportedUsageFlags,
            .preTransform =
                preferred_of(window.supportedTransforms, VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR),
            .compositeAlpha =
                preferred_of(window.supportedCompositeAlpha, VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR),
            .presentMode = present_modes.at(static_cast<std::size_t>(options.mode)),
            .oldSwapchain = swapchain_.handle};
  }

  // The device layer's wait does not cover presenting. The old swapchain ends whatever the result.
  void replace_swapchain(const VkSwapchainCreateInfoKHR& info) {
    check(api_.vkQueueWaitIdle(stream_.queue()), "finish its work");
    VkSwapchainKHR made = VK_NULL_HANDLE;
    const VkResult result = api_.vkCreateSwapchainKHR(api_.device, &info, nullptr, &made);
    swapchain_.reset(result == VK_SUCCESS ? made : VK_NULL_HANDLE);
    if (result == VK_ERROR_INITIALIZATION_FAILED) {
      throw_error(result, "make a window's frames", ErrorCode::io);
    }
    check(result, "make a window's frames");
  }

  void renew(Semaphores& semaphores, std::size_t count) const {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    semaphores.clear();
    while (semaphores.size() < count) {
      Owned<VkSemaphore>& added = semaphores.emplace_back(api_.device, api_.vkDestroySemaphore);
      check(api_.vkCreateSemaphore(api_.device, &info, nullptr, &added.handle), "make a semaphore");
    }
  }

  const Context& context_;
  const Instance& instance_;
  const Api& api_;
  Textures& textures_;
  Stream& stream_;
  VkSurfaceKHR surface_;
  Owned<VkSwapchainKHR> swapchain_{api_.device, api_.vkDestroySwapchainKHR};
  std::deque<Image> images_;
  Semaphores acquired_;  ///< Used in turn, since the image is not known before it is acquired.
  std::size_t turn_ = 0;
  Semaphores drawn_;  ///< One for each image, which is free again when that is next acquired.
};

}  // namespace

std::unique_ptr<hal::Surface> make_surface(const Context& context, Textures& textures,
                                           Stream& stream, const NativeWindow& window) {
  auto surface = std::make_unique<Surface>(context, textures, stream, window);
  surface->require_served();
  return surface;
}

}  // namespace weft::vulkan
