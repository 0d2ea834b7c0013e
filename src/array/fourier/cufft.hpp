#pragma once

#include "array/fourier/steps.hpp"

namespace weft::arrays::fourier {

/// Queues the work of `run_steps` on cuFFT, if that is allowed, installed, able to do it and
/// faster, and says whether it did. The caller holds `lock_graph`.
bool run_cufft(const Device& device, const Steps& steps, const Placed& input,
               const RawBuffer& output);

}  // namespace weft::arrays::fourier
