#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "weft/device.hpp"
#include "weft/texture.hpp"

// Showing frames in a window. The program makes the window, and Weft links no window system.

namespace weft {

namespace detail {
class SurfaceState;
}

/// A window of Xlib.
struct X11Window {
  void* display = nullptr;  ///< A `Display*`.
  std::uint64_t window = 0;
};

/// A window of XCB.
struct XcbWindow {
  void* connection = nullptr;  ///< An `xcb_connection_t*`.
  std::uint32_t window = 0;
};

/// A surface of Wayland.
struct WaylandWindow {
  void* display = nullptr;  ///< A `wl_display*`.
  void* surface = nullptr;  ///< A `wl_surface*`.
};

/// A window of Windows.
struct Win32Window {
  void* instance = nullptr;  ///< An `HINSTANCE`.
  void* window = nullptr;    ///< An `HWND`.
};

/// The layer of a view on macOS or iOS.
struct MetalLayer {
  void* layer = nullptr;  ///< A `CAMetalLayer*`.
};

/// A window of any of those systems.
using NativeWindow = std::variant<X11Window, XcbWindow, WaylandWindow, Win32Window, MetalLayer>;

/// When a finished frame reaches the screen.
enum class PresentMode : std::uint8_t {
  fifo,          ///< At a refresh, in turn. Every window has this mode.
  fifo_relaxed,  ///< The same, but a late frame is shown at once, and may tear.
  mailbox,       ///< At a refresh, in place of any older frame that still waits.
  immediate,     ///< At once, and may tear.
};

/// How to make a surface.
struct SurfaceOptions {
  /// The window's size in pixels. Only Wayland needs it; other windows can be asked.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// One of `Surface::formats`. By default the first, which is sRGB where the window has that.
  Format format = Format::none;
  /// A mode that the window lacks becomes `mailbox` if it was `immediate`, and then `fifo`.
  PresentMode mode = PresentMode::fifo;
  /// How many frames the host may queue before it waits for the device: from 1 to 8.
  std::uint32_t frames_in_flight = 2;
};

/// A shared handle to the frames of a window, which must outlive it. It follows the window's size,
/// and remakes the frames by itself whenever they no longer fit. One thread uses it at a time.
class Surface {
 public:
  /// No surface; using it is an error.
  Surface() = default;
  /// An `unsupported` error says why, if `device` cannot show frames in `window`.
  Surface(const Device& device, const NativeWindow& window, const SurfaceOptions& options = {});

  /// Whether this refers to a surface at all.
  explicit operator bool() const { return state_ != nullptr; }
  /// The size, format and mode that the latest frame has.
  const SurfaceOptions& options() const;
  /// `options().format`, which never changes.
  Format format() const { return options().format; }
  /// The formats that the window takes, the best first.
  const std::vector<Format>& formats() const;
  /// The modes that the window has.
  const std::vector<PresentMode>& modes() const;

  /// Tells the surface the window's size in pixels, or with a zero that it is minimised. It costs
  /// nothing when that has not changed.
  void resize(std::uint32_t width, std::uint32_t height) const;
  /// Changes the mode, from the next frame on.
  void set_mode(PresentMode mode) const;

  /// Waits for the next frame, and gives its texture, whose texels are arbitrary. It is the same
  /// until `present`. There is no texture while the window is minimised or hidden: skip that frame.
  Texture acquire() const;
  /// Queues showing the frame, after the work queued so far. Its texture can no longer be used.
  void present() const;

 private:
  detail::SurfaceState& state() const;

  std::shared_ptr<detail::SurfaceState> state_;
};

}  // namespace weft
