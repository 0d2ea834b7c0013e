#pragma once

#include <string>
#include <vector>

// The inputs that fuzzing starts from, made of the project's own files. The working folder must be
// the checkout.

namespace weft::fuzz {

std::vector<std::string> wgsl_seeds();
std::vector<std::string> zsl_seeds();
std::vector<std::string> expression_seeds();
std::vector<std::string> npy_seeds();
std::vector<std::string> npz_seeds();
std::vector<std::string> spirv_seeds();
std::vector<std::string> cache_seeds();

}  // namespace weft::fuzz
