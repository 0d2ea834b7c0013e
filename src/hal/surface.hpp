#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "hal/textures.hpp"
#include "weft/surface.hpp"

// What a back end must do to show frames. The device layer chooses among formats and modes, counts
// the frames in flight, and calls `configure` again whenever the frames no longer fit.

namespace weft::hal {

/// The images that a window's frames are drawn in. They are 2D, with one level.
struct Frames {
  std::uint32_t width = 0, height = 0;
  FormatSupport uses;  ///< What can be done with them, beyond copies.
  /// These and their views may outlive the `Surface`, but are then only destroyed.
  std::vector<std::unique_ptr<Image>> images;
};

/// The result of `Surface::acquire`.
struct Acquired {
  enum class Status : std::uint8_t {
    ready,
    hidden,       ///< The window has taken no frame for a second or so.
    out_of_date,  ///< It takes none until the next `configure`.
  };

  Status status = Status::ready;
  std::size_t image = 0;  ///< Of the latest `Frames`.
};

/// One window, which one thread uses at a time. A window that has gone is an `io` error. It is
/// destroyed under the device's lock, when the device is idle or lost.
class Surface {
 public:
  virtual ~Surface() = default;

  /// At least one.
  virtual std::vector<Format> formats() = 0;
  /// With `PresentMode::fifo`.
  virtual std::vector<PresentMode> modes() = 0;
  /// The window's width and height now; nothing where the frames decide them. Asked each frame.
  virtual std::optional<std::array<std::uint32_t, 2>> size() = 0;

  /// New frames in place of any earlier ones, as near to the size as the window allows; none if it
  /// has just lost its area. Needs the device's lock, and the device is idle.
  virtual Frames configure(const SurfaceOptions& options) = 0;
  /// Waits for an image, without the device's lock. The device has finished the frame that was
  /// presented `frames_in_flight` before this one.
  virtual Acquired acquire() = 0;
  /// Makes later commands wait until they can use that image, in place of `Textures::reset`. Needs
  /// the lock.
  virtual void begin(std::size_t image) = 0;
  /// Queues showing it, after all that is queued; false if the frames should be made again. Needs
  /// the lock, and `Device::signal` follows at once.
  virtual bool present(std::size_t image) = 0;
};

/// A second base for a `Device` that has `Graphics` and can show its frames.
class Presenting {
 public:
  virtual ~Presenting() = default;
  /// No handle in `window` is null. Throws `unsupported` for a window that the device cannot serve.
  /// Any thread may call it at any time.
  virtual std::unique_ptr<Surface> surface(const NativeWindow& window) = 0;
};

}  // namespace weft::hal
