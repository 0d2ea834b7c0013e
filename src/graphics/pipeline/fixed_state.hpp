#pragma once

#include <string>

#include "hal/textures.hpp"
#include "weft/pipeline.hpp"

namespace weft::detail {

/// An error unless the targets, tests and blends of `options` suit the stages and the device.
void require_fixed_state(const PipelineOptions& options, const Reflection& pipeline,
                         const hal::Textures& textures, const std::string& device);

}  // namespace weft::detail
