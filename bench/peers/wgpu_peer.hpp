#pragma once

#include <wgpu.h>

#include <cstdint>
#include <string>
#include <vector>

namespace weft::benchmark {

/// Compiles WGSL.
WGPUShaderModule load_shader(WGPUDevice device, const std::string& text);
/// Submits the commands of `encoder`, and releases it.
void finish(WGPUQueue queue, WGPUCommandEncoder encoder);
/// Waits for the device, and reads a buffer that can be mapped.
std::vector<std::uint32_t> read_words(WGPUDevice device, WGPUBuffer buffer);
/// Prints the library's version as that of `peer`.
void print_version(const char* peer);

/// Times the work of sprites.hpp, and prints its lines.
void wgpu_draws(WGPUDevice device, std::uint32_t count);

}  // namespace weft::benchmark
