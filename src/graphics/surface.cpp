#include "weft/surface.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/image.hpp"
#include "hal/surface.hpp"

namespace weft {
namespace {

using Size = std::array<std::uint32_t, 2>;

constexpr std::uint32_t most_frames_in_flight = 8;

bool is_whole(const X11Window& one) { return one.display != nullptr && one.window != 0; }
bool is_whole(const XcbWindow& one) { return one.connection != nullptr && one.window != 0; }
bool is_whole(const WaylandWindow& one) { return one.display != nullptr && one.surface != nullptr; }
bool is_whole(const Win32Window& one) { return one.instance != nullptr && one.window != nullptr; }
bool is_whole(const MetalLayer& one) { return one.layer != nullptr; }

std::unique_ptr<hal::Surface> open_window(detail::DeviceState& device, const NativeWindow& window) {
  auto* presenting = dynamic_cast<hal::Presenting*>(&device.queue.driver());
  if (!device.info.graphics || presenting == nullptr) {
    fail(ErrorCode::unsupported, "surface: {} has no graphics", device.info.id);
  }
  if (!std::visit([](const auto& one) { return is_whole(one); }, window)) {
    fail(ErrorCode::invalid_argument, "surface: a handle of the window is null");
  }
  return device.queue.guarded([&] { return presenting->surface(window); });
}

Format choose_format(std::vector<Format>& formats, Format wanted) {
  std::ranges::stable_sort(formats, {}, [](Format format) {
    return format != Format::bgra8unorm_srgb && format != Format::rgba8unorm_srgb;
  });
  if (wanted == Format::none) return formats.front();
  if (std::ranges::count(formats, wanted) > 0) return wanted;
  std::string names;
  for (const Format format : formats)
    names.append(names.empty() ? "" : ", ").append(name_of(format));
  fail(ErrorCode::unsupported, "surface: the window does not take {}; it takes {}", name_of(wanted),
       names);
}

}  // namespace

/// A window's frames. The texture of each counts as released, except from `acquire` to `present`.
class detail::SurfaceState {
 public:
  SurfaceState(DeviceState& device, const NativeWindow& window, const SurfaceOptions& wanted)
      : options(wanted),
        device_(device),
        told_{wanted.width, wanted.height},
        native_(open_window(device, window).release(), Closer{&device}) {
    device.queue.guarded([&] {
      formats = native_->formats();
      modes = native_->modes();
      if (!native_->size() && (wanted.width == 0 || wanted.height == 0)) {
        fail(ErrorCode::invalid_argument, "surface: this window needs a size, and {} by {} is none",
             wanted.width, wanted.height);
      }
    });
    options.format = choose_format(formats, wanted.format);
    set_mode(wanted.mode);
    fit();
  }
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;
  ~SurfaceState() {
    try {
      drop_frames();
    } catch (const Error&) {
      return;  // A lost device is idle too.
    }
  }

  void resize(const Size& size) {
    told_ = size;
    is_minimised_ = size[0] == 0 || size[1] == 0;
  }

  void set_mode(PresentMode mode) {
    const auto has = [&](PresentMode one) { return std::ranges::count(modes, one) > 0; };
    if (mode == PresentMode::immediate && !has(mode)) mode = PresentMode::mailbox;
    mode_ = has(mode) ? mode : PresentMode::fifo;
  }

  Texture acquire() {
    Queue& queue = device_.queue;
    // A window that is being dragged can change again and again; the next frame tries once more.
    for (int attempt = 0; !acquired_ && attempt < 4 && fit(); ++attempt) {
      queue.wait(tickets_[presented_ % options.frames_in_flight]);
      const hal::Acquired next = queue.guarded([&] { return native_->acquire(); });
      if (next.status == hal::Acquired::Status::hidden) break;
      is_stale_ = next.status == hal::Acquired::Status::out_of_date;
      if (is_stale_) continue;
      queue.locked([&] {
        use(next.image, true);
        native_->begin(next.image);
      });
      acquired_ = next.image;
    }
    return acquired_ ? frames_[*acquired_] : Texture();
  }

  void present() {
    if (!acquired_) fail(ErrorCode::invalid_argument, "present: no frame has been acquired");
    const std::size_t image = *acquired_;
    acquired_.reset();
    is_stale_ = true;
    device_.queue.locked([&] {
      use(image, false);
      is_stale_ = !native_->present(image);
      tickets_[presented_++ % options.frames_in_flight] = device_.queue.signal();
    });
  }

  SurfaceOptions options;
  std::vector<Format> formats;
  std::vector<PresentMode> modes;

 private:
  struct Closer {
    void operator()(hal::Surface* surface) const {
      if (device->queue.forked()) return;
      const std::lock_guard lock(device->queue.mutex());
      delete surface;
    }
    DeviceState* device;
  };

  static const Slice& memory_of(const Texture& frame) {
    return view_of(frame, "surface").image.memory();
  }

  /// Orders a frame's start or end among the commands on it. Needs the lock.
  void use(std::size_t image, bool is_live) {
    const Slice& memory = memory_of(frames_[image]);
    memory.block->released = !is_live;
    device_.queue.use(std::array{memory.use(true)});
  }

  /// Makes the frames again unless they suit the window, and says whether there are any.
  bool fit() {
    if (is_minimised_) return false;
    const Size size = device_.queue.guarded([&] { return native_->size(); }).value_or(told_);
    if (size[0] == 0 || size[1] == 0) return false;
    if (is_stale_ || frames_.empty() || size != fitted_ || mode_ != options.mode) make_frames(size);
    return !frames_.empty();
  }

  void make_frames(const Size& size) {
    drop_frames();
    options.width = size[0];
    options.height = size[1];
    options.mode = mode_;
    hal::Frames made = device_.queue.locked([&] { return native_->configure(options); });
    if (made.images.empty()) return;
    options.width = made.width;
    options.height = made.height;
    const TextureOptions shape{
        .format = options.format, .width = made.width, .height = made.height, .label = "window"};
    std::vector<Texture> frames;
    for (std::unique_ptr<hal::Image>& image : made.images) {
      const RawBuffer memory = allocate(device_, Memory::device, 0);
      frames.push_back(
          std::make_shared<Image>(shape, memory, std::move(image), made.uses)->whole());
      memory_of(frames.back()).block->release();
    }
    frames_ = std::move(frames);
    fitted_ = size;
    is_stale_ = false;
  }

  /// Afterwards the device is done with them, and no handle to one can be used.
  void drop_frames() {
    for (const Texture& frame : frames_) memory_of(frame).block->release();
    frames_.clear();
    Access::handle<Device>(&device_).wait();
  }

  DeviceState& device_;
  Size told_;      ///< By the program.
  Size fitted_{};  ///< What the frames were made for.
  std::unique_ptr<hal::Surface, Closer> native_;
  PresentMode mode_ = PresentMode::fifo;
  bool is_minimised_ = false;
  bool is_stale_ = false;
  std::vector<Texture> frames_;
  std::optional<std::size_t> acquired_;
  std::uint64_t presented_ = 0;
  std::array<hal::Ticket, most_frames_in_flight> tickets_{};  ///< Of the latest frames.
};

Surface::Surface(const Device& device, const NativeWindow& window, const SurfaceOptions& options) {
  if (options.frames_in_flight == 0 || options.frames_in_flight > most_frames_in_flight) {
    fail(ErrorCode::invalid_argument, "surface: frames_in_flight must be from 1 to {}, and is {}",
         most_frames_in_flight, options.frames_in_flight);
  }
  state_ =
      std::make_shared<detail::SurfaceState>(detail::state_of(device, "surface"), window, options);
}

detail::SurfaceState& Surface::state() const {
  if (!*this) fail(ErrorCode::invalid_argument, "surface: the handle refers to no surface");
  return *state_;
}

const SurfaceOptions& Surface::options() const { return state().options; }

const std::vector<Format>& Surface::formats() const { return state().formats; }

const std::vector<PresentMode>& Surface::modes() const { return state().modes; }

void Surface::resize(std::uint32_t width, std::uint32_t height) const {
  state().resize({width, height});
}

void Surface::set_mode(PresentMode mode) const { state().set_mode(mode); }

Texture Surface::acquire() const { return state().acquire(); }

void Surface::present() const { state().present(); }

}  // namespace weft
