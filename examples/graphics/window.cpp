#include "window.hpp"

#include <stdexcept>
#include <string>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#if defined(_WIN32)
#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>
#elif defined(__APPLE__)
#define GLFW_EXPOSE_NATIVE_COCOA
#include <GLFW/glfw3native.h>
#include <objc/message.h>
#include <objc/runtime.h>
#else
// GLFW is built for X11, for Wayland or for both, and has only those functions.
extern "C" {
[[gnu::weak]] void* glfwGetWaylandDisplay();
[[gnu::weak]] void* glfwGetWaylandWindow(GLFWwindow* window);
[[gnu::weak]] void* glfwGetX11Display();
[[gnu::weak]] unsigned long glfwGetX11Window(GLFWwindow* window);
}
#endif

namespace demo {
namespace {

#ifdef __APPLE__
template <class Result = id, class... Arguments>
Result send(void* object, const char* selector, Arguments... arguments) {
  const auto method = reinterpret_cast<Result (*)(void*, SEL, Arguments...)>(objc_msgSend);
  return method(object, sel_registerName(selector), arguments...);
}
#endif

}  // namespace

Window::Window(const char* title, std::uint32_t width, std::uint32_t height) {
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window_ = glfwCreateWindow(int(width), int(height), title, nullptr, nullptr);
  }
  if (window_ != nullptr) return;
  const char* reason = nullptr;
  glfwGetError(&reason);
  const std::string text = reason == nullptr ? "GLFW gives no reason" : reason;
  glfwTerminate();
  throw std::runtime_error("cannot open a window (" + text + "); --png FILE needs none");
}

Window::~Window() { glfwTerminate(); }

weft::NativeWindow Window::native() const {
#if defined(_WIN32)
  return weft::Win32Window{GetModuleHandleW(nullptr), glfwGetWin32Window(window_)};
#elif defined(__APPLE__)
  id view = send(glfwGetCocoaWindow(window_), "contentView");
  id layer = send(objc_getClass("CAMetalLayer"), "layer");
  send<void>(view, "setLayer:", layer);
  send<void>(view, "setWantsLayer:", YES);
  return weft::MetalLayer{layer};
#else
  if (glfwGetWaylandDisplay != nullptr && glfwGetWaylandDisplay() != nullptr) {
    return weft::WaylandWindow{glfwGetWaylandDisplay(), glfwGetWaylandWindow(window_)};
  }
  return weft::X11Window{glfwGetX11Display(), glfwGetX11Window(window_)};
#endif
}

std::uint32_t Window::width() const {
  int width = 0;
  glfwGetFramebufferSize(window_, &width, nullptr);
  return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE ? 0 : width;
}

std::uint32_t Window::height() const {
  int height = 0;
  glfwGetFramebufferSize(window_, nullptr, &height);
  return height;
}

bool Window::poll() const {
  glfwPollEvents();
  return glfwWindowShouldClose(window_) == GLFW_FALSE &&
         glfwGetKey(window_, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

void Window::wait() { glfwWaitEventsTimeout(0.1); }

}  // namespace demo
