#pragma once

// Drawing, on a device whose `AdapterInfo::graphics` is true.

#include "weft/device.hpp"
#include "weft/frame_graph.hpp"
#include "weft/pipeline.hpp"
#include "weft/render_pass.hpp"
#include "weft/surface.hpp"
#include "weft/texture.hpp"
