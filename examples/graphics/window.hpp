#pragma once

#include <cstdint>
#include <weft/surface.hpp>

struct GLFWwindow;

namespace demo {

/// The program's one window, from GLFW.
class Window {
 public:
  Window(const char* title, std::uint32_t width, std::uint32_t height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  weft::NativeWindow native() const;
  /// In pixels; 0 while it is minimised.
  std::uint32_t width() const;
  std::uint32_t height() const;
  /// Handles events, and says whether the window is still open. Escape closes it.
  bool poll() const;
  /// Sleeps a moment, or until an event comes.
  static void wait();

 private:
  GLFWwindow* window_ = nullptr;
};

}  // namespace demo
