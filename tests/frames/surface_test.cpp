// A surface over a window that does what the test says. window_test.cpp has real ones.

#include "weft/surface.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "backends/check/device.hpp"
#include "device/device_state.hpp"
#include "device/plain/textures.hpp"
#include "hal/surface.hpp"
#include "support/errors.hpp"

namespace weft {
namespace {

using test::fails;
using testing::ElementsAre;
using Size = std::array<std::uint32_t, 2>;
using Status = hal::Acquired::Status;

constexpr ErrorCode invalid = ErrorCode::invalid_argument;

struct Script {
  std::optional<Size> size = Size{6, 4};
  std::vector<PresentMode> modes = {PresentMode::fifo, PresentMode::mailbox};
  std::deque<Status> answers;  ///< To the next calls of `acquire`.
  bool still_fits = true;      ///< The answer to `present`.
  bool is_gone = false;

  int configured = 0;
  std::vector<hal::Ticket> shown;  ///< The ticket that follows each frame.
  hal::Ticket signalled = 0, completed = 0;
};

class ScriptedWindow final : public hal::Surface {
 public:
  ScriptedWindow(hal::Device& driver, Script& script)
      : driver_(driver), script_(script), memory_(*driver.allocate(Memory::device, 4096)) {}
  ~ScriptedWindow() override {
    EXPECT_EQ(script_.completed, script_.signalled);
    driver_.free(Memory::device, memory_);
  }

  std::vector<Format> formats() override { return {Format::bgra8unorm, Format::bgra8unorm_srgb}; }
  std::vector<PresentMode> modes() override { return script_.modes; }
  std::optional<Size> size() override {
    if (script_.is_gone) throw Error(ErrorCode::io, "the window has gone");
    return script_.size;
  }

  hal::Frames configure(const SurfaceOptions& options) override {
    EXPECT_EQ(script_.completed, script_.signalled);
    ++script_.configured;
    hal::Frames frames{options.width, options.height, {.sampled = true}};
    for (int image = 0; image < 3; ++image) {
      frames.images.push_back(detail::make_plain_textures(driver_)->image(
          {options.format, options.width, options.height}, {memory_.handle}));
    }
    return frames;
  }

  hal::Acquired acquire() override {
    if (script_.answers.empty()) return {.image = script_.shown.size() % 3};
    const Status status = script_.answers.front();
    script_.answers.pop_front();
    return {status};
  }
  void begin(std::size_t image) override { EXPECT_EQ(image, script_.shown.size() % 3); }
  bool present(std::size_t image) override {
    EXPECT_EQ(image, script_.shown.size() % 3);
    script_.shown.push_back(script_.signalled + 1);
    return std::exchange(script_.still_fits, true);
  }

 private:
  hal::Device& driver_;
  Script& script_;
  hal::Allocation memory_;
};

/// The checker, with a timeline that moves only when it is waited for.
class ScriptedDevice final : public check::Device, public hal::Presenting {
 public:
  explicit ScriptedDevice(std::shared_ptr<Script> script)
      : check::Device(interpreter::Options{}), script_(std::move(script)) {}

  std::unique_ptr<hal::Surface> surface(const NativeWindow& /*window*/) override {
    return std::make_unique<ScriptedWindow>(*this, *script_);
  }
  hal::Ticket signal() override { return ++script_->signalled; }
  hal::Ticket completed() override { return script_->completed; }
  void wait(hal::Ticket ticket) override { script_->completed = std::max(completed(), ticket); }

 private:
  std::shared_ptr<Script> script_;
};

class Surfaces : public testing::Test {
 protected:
  Surfaces() {
    AdapterInfo info = open_device("check").info();
    info.graphics = true;
    device = detail::adopt_device(info, std::make_unique<ScriptedDevice>(script));
  }

  /// Shows a frame and gives its size, or zeros if there is none.
  static Size show(const Surface& surface) {
    const Texture frame = surface.acquire();
    if (!frame) return {};
    surface.present();
    return {frame.width(), frame.height()};
  }

  std::shared_ptr<Script> script = std::make_shared<Script>();
  Device device;
  NativeWindow window = MetalLayer{this};
};

TEST_F(Surfaces, PreferSrgbAndNameTheFormatsOfTheWindow) {
  EXPECT_EQ(Surface(device, window).acquire().format(), Format::bgra8unorm_srgb);
  EXPECT_EQ(Surface(device, window, {.format = Format::bgra8unorm}).format(), Format::bgra8unorm);
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"r8unorm;", "bgra8unorm-srgb, bgra8unorm"},
                    [&] { Surface(device, window, {.format = Format::r8unorm}).acquire(); }));
}

TEST_F(Surfaces, FallBackToAModeThatTheWindowHas) {
  const Surface surface(device, window, {.mode = PresentMode::immediate});
  EXPECT_EQ(surface.options().mode, PresentMode::mailbox);
  surface.set_mode(PresentMode::fifo_relaxed);
  show(surface);
  EXPECT_EQ(surface.options().mode, PresentMode::fifo);
  EXPECT_EQ(script->configured, 2);
}

TEST_F(Surfaces, RemakeTheirFramesOnlyWhenTheSizeChanges) {
  const Surface surface(device, window);
  for (const Size size : {Size{6, 4}, {6, 4}, {9, 2}, {9, 2}, {0, 0}, {9, 2}}) {
    script->size = size;
    EXPECT_EQ(show(surface), size);
  }
  EXPECT_EQ(script->configured, 2);
}

TEST_F(Surfaces, TakeTheSizeFromTheProgramWhereTheWindowHasNone) {
  script->size.reset();
  EXPECT_TRUE(fails(invalid, {"needs a size"}, [&] { Surface(device, window).acquire(); }));
  const Surface surface(device, window, {3, 3});
  for (const Size size : {Size{3, 3}, {5, 7}, {0, 0}, {2, 2}}) {
    surface.resize(size[0], size[1]);
    EXPECT_EQ(show(surface), size);
  }
}

TEST_F(Surfaces, RecoverFromFramesThatAreOutOfDate) {
  const Surface surface(device, window);
  script->answers = {Status::out_of_date};
  script->still_fits = false;
  EXPECT_THAT(show(surface), ElementsAre(6, 4));
  EXPECT_EQ(script->configured, 2);
  EXPECT_THAT(show(surface), ElementsAre(6, 4));
  EXPECT_EQ(script->configured, 3);
}

TEST_F(Surfaces, SkipAFrameWhileTheWindowIsHiddenOrKeepsChanging) {
  const Surface surface(device, window);
  script->answers = {Status::hidden};
  EXPECT_FALSE(surface.acquire());
  EXPECT_TRUE(fails(invalid, {"no frame"}, [&] { surface.present(); }));
  script->answers.assign(100, Status::out_of_date);
  EXPECT_FALSE(surface.acquire());
  script->answers.clear();
  EXPECT_THAT(show(surface), ElementsAre(6, 4));
}

TEST_F(Surfaces, LetTheHostRunAheadByTheFramesInFlightAndNoMore) {
  for (const std::uint32_t flying : {1, 2, 3}) {
    const Surface surface(device, window, {.frames_in_flight = flying});
    for (int frame = 0; frame < 7; ++frame) show(surface);
    surface.acquire();
    EXPECT_EQ(script->completed, script->shown[script->shown.size() - flying]);
  }
}

TEST_F(Surfaces, AFrameLastsFromAcquireToPresent) {
  Surface surface(device, window);
  const Texture first = surface.acquire();
  script->size = Size{2, 2};
  EXPECT_EQ(surface.acquire(), first);
  const std::vector<std::uint32_t> texels(24, 9);
  first.write(texels);
  EXPECT_EQ(first.read<std::uint32_t>(), texels);
  surface.present();
  EXPECT_TRUE(fails(invalid, {"'window' was released"}, [&] { first.write(texels); }));
  const Texture second = surface.acquire();
  surface = {};
  EXPECT_TRUE(fails(invalid, {"'window' was released"}, [&] { second.read(); }));
}

TEST_F(Surfaces, BadInputLeavesTheDeviceUsable) {
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"cpu:0 has no graphics"},
                    [&] { Surface(open_device("cpu"), window).acquire(); }));
  EXPECT_TRUE(fails(invalid, {"null"}, [&] { Surface(device, X11Window{this, 0}).acquire(); }));
  EXPECT_TRUE(fails(invalid, {"frames_in_flight"},
                    [&] { Surface(device, window, {.frames_in_flight = 9}).acquire(); }));
  EXPECT_TRUE(fails(invalid, {"no surface"}, [] { Surface().present(); }));
  const Surface surface(device, window);
  script->is_gone = true;
  EXPECT_TRUE(fails(ErrorCode::io, {"gone"}, [&] { surface.acquire(); }));
  EXPECT_THAT(device.texture({}).read(), ElementsAre(0, 0, 0, 0));
}

}  // namespace
}  // namespace weft
