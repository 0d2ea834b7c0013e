#include "backends/vulkan/api.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <memory>
#include <string_view>

#include "base/format.hpp"
#include "base/library.hpp"
#include "base/process.hpp"

namespace weft::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

/// Each is enabled where the loader has it.
constexpr std::array window_extensions = {"VK_KHR_surface",       "VK_KHR_xlib_surface",
                                          "VK_KHR_xcb_surface",   "VK_KHR_wayland_surface",
                                          "VK_KHR_win32_surface", "VK_EXT_metal_surface"};

/// Given Wayland's extension, Mesa's layer for ordering devices looks for a compositor, and prints
/// an error if there is not even a place for one.
bool is_worth_enabling(std::string_view extension) {
  const auto is_path = [](const char* name) {
    return environment(name).value_or("").starts_with('/');
  };
  return extension != "VK_KHR_wayland_surface" || is_path("XDG_RUNTIME_DIR") ||
         is_path("WAYLAND_DISPLAY");
}

/// The first message that has not been thrown yet. Owned, but never destroyed at exit.
std::atomic<std::string*> validation_message = nullptr;

std::string text_of(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the device is out of memory";
    case VK_ERROR_TOO_MANY_OBJECTS: return "there are too many objects";
    case VK_ERROR_MEMORY_MAP_FAILED: return "memory cannot be mapped";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver did not start";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no usable driver is installed";
    case VK_ERROR_LAYER_NOT_PRESENT: return "the validation layer is not installed";
    case VK_ERROR_SURFACE_LOST_KHR: return "the window has gone";
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR: return "the window already has a surface";
    default: return formatted("error {}", static_cast<int>(result));
  }
}

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                          VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data,
                                          void* /*user*/) {
  std::fprintf(stderr, "Vulkan validation: %s\n", data->pMessage);
  auto* message = new std::string(data->pMessage);
  std::string* none = nullptr;
  if (!validation_message.compare_exchange_strong(none, message)) delete message;
  return VK_FALSE;
}

void listen_to_validation(const Instance& instance) {
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = on_message};
  const PFN_vkCreateDebugUtilsMessengerEXT create = instance.find("vkCreateDebugUtilsMessengerEXT");
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(create(instance.handle, &info, nullptr, &messenger), "listen to the validation layer");
}

PFN_vkGetInstanceProcAddr load_first(const std::vector<std::string>& libraries) {
  std::string reason;
  for (const std::string& name : libraries) {
    try {
      PFN_vkGetInstanceProcAddr address_of = nullptr;
      Library(name).bind(address_of, "vkGetInstanceProcAddr");
      return address_of;
    } catch (const Error& error) {
      if (reason.empty()) reason = error.what();
    }
  }
  throw Error(ErrorCode::unsupported, reason);
}

VkInstance create_instance(PFN_vkGetInstanceProcAddr address_of, bool validate) {
  const auto find = [&](const char* name) { return Found(address_of(nullptr, name), name); };
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Weft",
                                      .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  std::vector<const char*> extensions;
  // Without this the loader hides MoltenVK.
  constexpr std::string_view portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const PFN_vkEnumerateInstanceExtensionProperties list =
      find("vkEnumerateInstanceExtensionProperties");
  for (const auto& extension : enumerate<VkExtensionProperties>(list, nullptr)) {
    for (const char* name : window_extensions) {
      if (std::string_view(name) == extension.extensionName && is_worth_enabling(name)) {
        extensions.push_back(name);
      }
    }
    if (extension.extensionName != portability) continue;
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  const auto hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                 .enabledValidationFeatureCount = 1,
                                 .pEnabledValidationFeatures = &hazards};
  if (validate) {
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &validation_layer;
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
    chain(info, checks);
  }
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  const PFN_vkCreateInstance create = find("vkCreateInstance");
  VkInstance instance = VK_NULL_HANDLE;
  check(create(&info, nullptr, &instance), "start");
  return instance;
}

}  // namespace

bool is_out_of_memory(VkResult result) {
  return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
         result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_MEMORY_MAP_FAILED;
}

void throw_error(VkResult result, const char* action) {
  ErrorCode code = is_out_of_memory(result) ? ErrorCode::out_of_memory : ErrorCode::internal;
  if (result == VK_ERROR_DEVICE_LOST) code = ErrorCode::device_lost;
  if (result == VK_ERROR_SURFACE_LOST_KHR) code = ErrorCode::io;
  if (result == VK_ERROR_NATIVE_WINDOW_IN_USE_KHR) code = ErrorCode::invalid_argument;
  throw_error(result, action, code);
}

void throw_error(VkResult result, const char* action, ErrorCode code) {
  fail(code, "Vulkan failed to {}: {}", action, text_of(result));
}

Found::Found(PFN_vkVoidFunction function, const char* name) : function_(function) {
  if (function == nullptr) fail(ErrorCode::unsupported, "Vulkan has no {}", name);
}

Instance load_api(const std::vector<std::string>& libraries) {
  const bool validate = environment("WEFT_VULKAN_VALIDATE") == "1";
  const PFN_vkGetInstanceProcAddr address_of = load_first(libraries);
  const Instance instance{address_of, create_instance(address_of, validate)};
  if (validate) listen_to_validation(instance);
  return instance;
}

void require_no_validation_message() {
  if (validation_message.load(std::memory_order_relaxed) == nullptr) return;
  if (const std::unique_ptr<std::string> message{validation_message.exchange(nullptr)}) {
    fail(ErrorCode::internal, "Vulkan's validation layer says: {}", *message);
  }
}

}  // namespace weft::vulkan
