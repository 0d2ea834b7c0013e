#pragma once

#include <cstdint>
#include <functional>
#include <weft/graphics.hpp>

// What the graphics examples share: a command line, and a window or a PNG file to draw to.

namespace demo {

/// What a scene is made for.
struct Stage {
  weft::Device device;
  weft::Format format;  ///< Of the frames.
  std::uint32_t count;  ///< How many things to draw.
};

/// Moves a scene on by `seconds`, and draws it to `frame`, whose size can change.
using Step = std::function<void(const weft::Texture& frame, float seconds)>;

/// Runs the scene that `make` gives as the command line asks, and returns the exit status.
int run(int argc, char** argv, const char* name, std::uint32_t usual_count,
        const std::function<Step(const Stage&)>& make);

}  // namespace demo
