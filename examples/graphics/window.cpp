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
#include <dlfcn.h>
#endif

namespace demo {
namespace {

#ifdef __APPLE__
template <class Result = id, class... Arguments>
Result send(void* object, const char* selector, Arguments... arguments) {
  const auto method = reinterpret_cast<Result (*)(void*, SEL, Arguments...)>(objc_msgSend);
  return method(object, sel_registerName(selector), arguments...);
}
#elif !defined(_WIN32)
/// Calls a function of GLFW, or gives zero if it has none: it is built for X11, Wayland or both.
template <class Result, class... Arguments>
Result ask(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name));
  return function == nullptr ? Result() : function(arguments...);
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
  if (void* display = ask<void*>("glfwGetWaylandDisplay")) {
    return weft::WaylandWindow{display, ask<void*>("glfwGetWaylandWindow", window_)};
  }
  return weft::X11Window{ask<void*>("glfwGetX11Display"),
                         ask<unsigned long>("glfwGetX11Window", window_)};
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
