// Frames in real windows, of an X server that the tests start for themselves.

#include <gtest/gtest.h>

#include "support/devices.hpp"

#if WEFT_HAS_X11

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <string>
#include <thread>
#include <utility>

#include "support/errors.hpp"
#include "weft/graphics.hpp"

// Xlib comes last, since its macros have plain names.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <xcb/xcb.h>

namespace weft {
namespace {

/// Blue at the bottom right, and elsewhere `colour`.
constexpr const char* quarters = R"(
  var<uniform> colour: vec3f;
  struct Corner { @builtin(position) clip: vec4f, @location(0) at: vec2f }
  @vertex fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let at = 4 * vec2f(vec2(index & 1, index >> 1)) - 1;
    return Corner(vec4(at, 0, 1), at);
  }
  @fragment fn shade(in: Corner) -> @location(0) vec4f {
    return vec4(select(colour, vec3(0, 0, 1), in.at.x > 0 && in.at.y < 0), 1);
  })";

constexpr std::uint32_t red = 0xff0000, green = 0x00ff00, blue = 0x0000ff;

/// An Xvfb and a connection of each kind. All tests share them: Mesa remembers a connection by its
/// address, and would take a new one there for one that it has already prepared.
class Server {
 public:
  Server() {
    const std::string name = start();
    if (name == ":") return;
    display = XOpenDisplay(name.c_str());
    connection = xcb_connect(name.c_str(), nullptr);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    if (connection != nullptr) xcb_disconnect(connection);
    if (display != nullptr) XCloseDisplay(display);
    if (process_ == 0) return;
    ::kill(process_, SIGTERM);
    ::waitpid(process_, nullptr, 0);
  }

  Display* display = nullptr;
  xcb_connection_t* connection = nullptr;

 private:
  /// The server picks a display that is free, and prints its number when it is ready.
  std::string start() {
    std::string name = ":";
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) return name;
    const std::string end = std::to_string(ends[1]);
    // clang-format off
    const char* words[] = {"Xvfb", "-displayfd", end.c_str(), "-screen", "0", "320x240x24",
                           "-nolisten", "tcp", "-extension", "GLX", "-terminate", nullptr};
    // clang-format on
    char** const arguments = const_cast<char**>(words);
    if (::posix_spawnp(&process_, words[0], nullptr, nullptr, arguments, environ) != 0) {
      process_ = 0;
    }
    ::close(ends[1]);
    for (char digit = 0; ::read(ends[0], &digit, 1) == 1 && digit != '\n';) name += digit;
    ::close(ends[0]);
    return name;
  }

  pid_t process_ = 0;
};

class Windows : public test::OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (device.info().kind != DeviceKind::software) GTEST_SKIP() << "Xvfb serves no GPU";
    static const Server server;
    if (server.display == nullptr) {
      if (test::is_required("vulkan")) FAIL() << "Xvfb cannot be started";
      GTEST_SKIP() << "Xvfb cannot be started";
    }
    display = server.display;
    connection = server.connection;
    window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 64, 48, 0, 0, 0);
    XMapWindow(display, window);
    XSync(display, False);
  }

  void TearDown() override { close(); }

  void close() {
    if (window == 0) return;
    XDestroyWindow(display, std::exchange(window, 0));
    XSync(display, False);
  }

  void resize(std::uint32_t width, std::uint32_t height) const {
    XResizeWindow(display, window, width, height);
    XSync(display, False);
  }

  void show(const Surface& surface, std::uint32_t colour) {
    const Texture frame = surface.acquire();
    ASSERT_TRUE(frame);
    Pipeline& pipeline = pipelines[surface.format()];
    if (!pipeline) pipeline = device.pipeline(quarters, {.targets = {{surface.format()}}});
    begin_pass({frame})
        .use(pipeline)
        .draw({3}, {{"colour", {colour >> 23, colour >> 15 & 1, colour >> 7 & 1}}})
        .end();
    surface.present();
  }

  /// Whether the server comes to hold that picture, at that size. Presenting takes its own time.
  bool shows(std::uint32_t colour, std::uint32_t width, std::uint32_t height) const {
    for (int attempt = 0; attempt < 2000; ++attempt) {
      XImage* image = XGetImage(display, window, 0, 0, width, height, AllPlanes, ZPixmap);
      std::uint32_t wrong = 0;
      for (std::uint32_t i = 0; i < width * height; ++i) {
        const std::uint32_t x = i % width, y = i / width;
        const std::uint32_t expected = x >= width / 2 && y >= height / 2 ? blue : colour;
        wrong += (XGetPixel(image, x, y) & 0xffffff) != expected ? 1 : 0;
      }
      XDestroyImage(image);
      if (wrong == 0) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return false;
  }

  Display* display = nullptr;
  xcb_connection_t* connection = nullptr;
  Window window = 0;
  std::map<Format, Pipeline> pipelines;
};
INSTANTIATE_TEST_SUITE_P(On, Windows, testing::Values("vulkan"), test::device_name);

TEST_P(Windows, ShowFramesAndFollowResizing) {
  const Surface surface(device, X11Window{display, window});
  for (const auto& [width, height] : {std::array{64U, 48U}, {200U, 120U}, {30U, 150U}}) {
    resize(width, height);
    for (int frame = 0; frame < 6; ++frame) show(surface, red);
    show(surface, green);
    EXPECT_EQ(surface.options().width, width);
    EXPECT_EQ(surface.options().height, height);
    EXPECT_TRUE(shows(green, width, height));
  }
}

TEST_P(Windows, RecoverFromAResizeWithinAFrameAndFromBeingMinimised) {
  const Surface surface(device, X11Window{display, window}, {.frames_in_flight = 1});
  surface.acquire();
  resize(100, 80);
  show(surface, red);
  show(surface, green);
  EXPECT_TRUE(shows(green, 100, 80));

  XUnmapWindow(display, window);
  surface.resize(0, 0);
  EXPECT_FALSE(surface.acquire());
  XMapWindow(display, window);
  resize(40, 20);
  surface.resize(40, 20);
  show(surface, red);
  EXPECT_TRUE(shows(red, 40, 20));
}

TEST_P(Windows, ShowFramesInEveryModeAndFormatThroughXcb) {
  const XcbWindow same{connection, static_cast<std::uint32_t>(window)};
  const std::vector<Format> formats = Surface(device, same).formats();
  std::uint32_t colour = red;
  for (const Format format : formats) {
    const Surface surface(device, same, {.format = format, .frames_in_flight = 8});
    for (const PresentMode mode : surface.modes()) {
      surface.set_mode(mode);
      colour ^= red | green;
      for (int frame = 0; frame < 10; ++frame) show(surface, colour);
      EXPECT_EQ(surface.options().mode, mode);
      EXPECT_TRUE(shows(colour, 64, 48));
    }
  }
}

TEST_P(Windows, ShowAFrameThatWasCopiedIn) {
  const Surface surface(device, X11Window{display, window}, {.format = Format::bgra8unorm});
  const Texture frame = surface.acquire();
  frame.write(std::vector<std::uint32_t>(64 * 48, green));
  frame.write(std::vector<std::uint32_t>(32 * 24, blue), {.x = 32, .y = 24});
  surface.present();
  EXPECT_TRUE(shows(green, 64, 48));
}

TEST_P(Windows, OneThatHasGoneIsAnErrorAndTheDeviceGoesOn) {
  const X11Window native{display, window};
  {
    const Surface surface(device, native);
    show(surface, red);
    EXPECT_TRUE(shows(red, 64, 48));
    close();
    EXPECT_TRUE(test::fails(ErrorCode::io, {"window"}, [&] { surface.acquire(); }));
  }
  const Texture texel = device.texture({});
  begin_pass({.texture = texel, .clear = {1, 0, 0, 1}}).end();
  EXPECT_EQ(texel.read<std::uint32_t>()[0], 0xff0000ff);
}

}  // namespace
}  // namespace weft

#else

TEST(Windows, NeedXlib) {
  if (weft::test::is_required("vulkan")) FAIL() << "the tests were built without Xlib and XCB";
  GTEST_SKIP() << "the tests were built without Xlib and XCB";
}

#endif
