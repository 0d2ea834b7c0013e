#include "demo.hpp"

#include <png.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "window.hpp"

namespace demo {
namespace {

constexpr const char* usage =
    R"(usage: %s [--frames N] [--png FILE] [--size WxH] [--count N] [--device ID]
  --frames N   stop after N frames
  --png FILE   open no window, take steps of 1/60 s, and save the last frame
  --size WxH   in pixels (default 960x540)
  --count N    how many things to draw (default %u)
  --device ID  by default WEFT_DEVICE, or else the first device that can draw
)";

struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Settings {
  std::optional<std::uint32_t> frames;
  std::optional<std::string> png;
  std::uint32_t width = 960, height = 540;
  std::uint32_t count = 0;
  std::string device;
};

std::uint32_t positive(const std::string& option, std::string_view text) {
  std::int32_t value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault == std::errc() && end == text.data() + text.size() && value > 0) return value;
  throw UsageError(option + " needs a whole number above 0, not '" + std::string(text) + "'");
}

Settings parse(const std::vector<std::string>& words, std::uint32_t usual_count) {
  Settings settings{.count = usual_count};
  if (const char* device = std::getenv("WEFT_DEVICE")) settings.device = device;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string& option = words[i];
    const auto value = [&]() -> const std::string& {
      if (i + 1 == words.size()) throw UsageError(option + " needs a value");
      return words[i + 1];
    };
    if (option == "--frames") {
      settings.frames = positive(option, value());
    } else if (option == "--png") {
      settings.png = value();
    } else if (option == "--count") {
      settings.count = positive(option, value());
    } else if (option == "--device") {
      settings.device = value();
    } else if (option == "--size") {
      const std::size_t cross = value().find('x');
      if (cross == std::string::npos) throw UsageError("--size needs WxH, not '" + value() + "'");
      settings.width = positive(option, value().substr(0, cross));
      settings.height = positive(option, value().substr(cross + 1));
    } else {
      throw UsageError("there is no option '" + option + "'");
    }
  }
  return settings;
}

weft::Device drawing_device(const std::string& id) {
  if (!id.empty() && id != "auto") return weft::open_device(id);
  for (const weft::AdapterInfo& adapter : weft::adapters()) {
    if (adapter.graphics) return weft::open_device(adapter.id);
  }
  throw std::runtime_error("no device can draw; `weft devices` says why");
}

void save_png(const weft::Texture& picture, const std::string& file) {
  const std::vector<std::uint8_t> texels = picture.read();
  std::vector<std::uint8_t> colours;
  for (std::size_t i = 0; i < texels.size(); ++i) {
    if (i % 4 != 3) colours.push_back(texels[i]);
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = picture.width(),
                  .height = picture.height(),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<char> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, colours.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + image.message);
  }
  std::ofstream stream(file, std::ios::binary);
  if (!stream.write(bytes.data(), static_cast<std::streamsize>(size)).flush()) {
    throw std::runtime_error("cannot write '" + file + "'");
  }
}

void run_offscreen(const Settings& settings, const std::string& file,
                   const std::function<Step(const Stage&)>& make) {
  const weft::Device device = drawing_device(settings.device);
  const weft::Format format = weft::Format::rgba8unorm_srgb;
  const Step step = make({device, format, settings.count});
  const weft::Texture frame = device.texture({format, settings.width, settings.height});
  for (std::uint32_t i = 0; i < settings.frames.value_or(1); ++i) step(frame, 1.0F / 60);
  save_png(frame, file);
}

void run_in_window(const Settings& settings, const char* name,
                   const std::function<Step(const Stage&)>& make) {
  using Clock = std::chrono::steady_clock;
  const Window window(name, settings.width, settings.height);
  const weft::Device device = drawing_device(settings.device);
  const weft::Surface surface(device, window.native(), {window.width(), window.height()});
  const Step step = make({device, surface.format(), settings.count});
  Clock::time_point last = Clock::now();
  for (std::uint32_t shown = 0; shown != settings.frames && window.poll();) {
    surface.resize(window.width(), window.height());
    const weft::Texture frame = surface.acquire();
    if (!frame) {
      Window::wait();
      continue;
    }
    const Clock::time_point before = std::exchange(last, Clock::now());
    step(frame, std::min(std::chrono::duration<float>(last - before).count(), 0.1F));
    surface.present();
    ++shown;
  }
}

}  // namespace

int run(int argc, char** argv, const char* name, std::uint32_t usual_count,
        const std::function<Step(const Stage&)>& make) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (std::ranges::count(words, "--help") > 0) {
      std::printf(usage, name, usual_count);
      return 0;
    }
    const Settings settings = parse(words, usual_count);
    if (settings.png) {
      run_offscreen(settings, *settings.png, make);
    } else {
      run_in_window(settings, name, make);
    }
    return 0;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
    std::fprintf(stderr, usage, name, usual_count);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
    return 1;
  }
}

}  // namespace demo
