// Frames through the driver's own Wayland code, to a compositor on a thread of the test.

#include <gmock/gmock.h>

#include "vulkan/fixture.hpp"

#if WEFT_HAS_WAYLAND

#include <sys/socket.h>
#include <wayland-client.h>
#include <wayland-server.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/scratch.hpp"
#include "weft/surface.hpp"

namespace weft::vulkan {
namespace {

/// Serves one client with one surface, and keeps its latest picture.
class Compositor {
 public:
  Compositor() {
    wl_display_init_shm(server_);
    wl_global_create(server_, &wl_compositor_interface, 1, this, bind);
    std::array<int, 2> ends{};
    EXPECT_EQ(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), 0);
    client_ = wl_client_create(server_, ends[0]);
    thread_ = std::thread([this] {
      while (!is_done_) {
        wl_event_loop_dispatch(wl_display_get_event_loop(server_), 5);
        wl_display_flush_clients(server_);
      }
    });
    connect(ends[1]);
  }
  Compositor(const Compositor&) = delete;
  Compositor& operator=(const Compositor&) = delete;
  ~Compositor() {
    wl_surface_destroy(surface_);
    wl_compositor_destroy(compositor_);
    is_done_ = true;
    thread_.join();
    wl_client_destroy(client_);
    wl_display_destroy(server_);
    wl_display_disconnect(display_);
  }

  WaylandWindow window() const { return {display_, surface_}; }

  /// Whether `picture` comes to be the latest.
  bool shows(const Words& picture) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::seconds(20), [&] { return picture_ == picture; });
  }

 private:
  static Compositor& owner(wl_resource* resource) {
    return *static_cast<Compositor*>(wl_resource_get_user_data(resource));
  }

  static void bind(wl_client* client, void* self, std::uint32_t /*version*/, std::uint32_t id) {
    static const struct wl_compositor_interface requests = {.create_surface = create_surface};
    wl_resource_set_implementation(wl_resource_create(client, &wl_compositor_interface, 1, id),
                                   &requests, self, nullptr);
  }

  static void create_surface(wl_client* client, wl_resource* compositor, std::uint32_t id) {
    static const struct wl_surface_interface requests = {
        .destroy = [](wl_client*, wl_resource* surface) { wl_resource_destroy(surface); },
        .attach = [](wl_client*, wl_resource* surface, wl_resource* buffer, int,
                     int) { owner(surface).attached_ = buffer; },
        .damage = [](auto...) {},
        .frame =
            [](wl_client* asker, wl_resource*, std::uint32_t number) {
              wl_resource* callback = wl_resource_create(asker, &wl_callback_interface, 1, number);
              wl_callback_send_done(callback, 0);
              wl_resource_destroy(callback);
            },
        .commit = [](wl_client*, wl_resource* surface) { owner(surface).commit(); }};
    wl_resource_set_implementation(wl_resource_create(client, &wl_surface_interface, 1, id),
                                   &requests, &owner(compositor), nullptr);
  }

  void commit() {
    wl_resource* buffer = std::exchange(attached_, nullptr);
    if (buffer == nullptr) return;
    wl_shm_buffer* shared = wl_shm_buffer_get(buffer);
    const auto* row = static_cast<const std::uint32_t*>(wl_shm_buffer_get_data(shared));
    const std::lock_guard lock(mutex_);
    picture_.clear();
    for (int y = 0; y < wl_shm_buffer_get_height(shared); ++y) {
      picture_.insert(picture_.end(), row, row + wl_shm_buffer_get_width(shared));
      row += wl_shm_buffer_get_stride(shared) / 4;
    }
    wl_buffer_send_release(buffer);
    changed_.notify_all();
  }

  void connect(int socket) {
    static const wl_registry_listener listener{.global = [](void* self, wl_registry* registry,
                                                            std::uint32_t number, const char* name,
                                                            std::uint32_t) {
      if (std::string_view(name) != wl_compositor_interface.name) return;
      static_cast<Compositor*>(self)->compositor_ = static_cast<wl_compositor*>(
          wl_registry_bind(registry, number, &wl_compositor_interface, 1));
    }};
    display_ = wl_display_connect_to_fd(socket);
    wl_registry* registry = wl_display_get_registry(display_);
    wl_registry_add_listener(registry, &listener, this);
    wl_display_roundtrip(display_);
    wl_registry_destroy(registry);
    surface_ = wl_compositor_create_surface(compositor_);
  }

  wl_display* server_ = wl_display_create();
  wl_client* client_ = nullptr;
  wl_resource* attached_ = nullptr;
  std::atomic<bool> is_done_ = false;
  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Words picture_;
  wl_display* display_ = nullptr;
  wl_compositor* compositor_ = nullptr;
  wl_surface* surface_ = nullptr;
};

TEST_F(OnVulkan, AWaylandCompositorGetsEachFrameAtTheSizeThatTheProgramGives) {
  if (adapter.info.kind != DeviceKind::software) GTEST_SKIP() << "it takes shared memory only";
  const test::ScratchFolder empty;
  const test::ScratchVariable runtime("XDG_RUNTIME_DIR", empty.path());
  load(load_api());
  Compositor compositor;
  const Surface surface(open(), compositor.window(),
                        {.width = 16, .height = 8, .format = Format::bgra8unorm});
  std::uint32_t next = 0xff000000;
  for (const PresentMode mode : surface.modes()) {
    surface.set_mode(mode);
    for (const std::uint32_t width : {16, 16, 16, 16, 16, 16, 33, 5}) {
      surface.resize(width, 8);
      Words picture(std::size_t{width} * 8);
      for (std::uint32_t& texel : picture) texel = next++;
      const Texture frame = surface.acquire();
      frame.write(picture);
      surface.present();
      ASSERT_TRUE(compositor.shows(picture));
    }
  }
}

}  // namespace
}  // namespace weft::vulkan

#else

TEST(Wayland, NeedsItsLibraries) {
  if (weft::test::is_required("vulkan")) FAIL() << "the tests were built without libwayland";
  GTEST_SKIP() << "the tests were built without libwayland";
}

#endif
